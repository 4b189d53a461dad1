<?php

declare(strict_types=1);

namespace Drupal\drucron\Database;

use Drupal\Core\Database\Connection;
use Drupal\drucron\Thresholds;

/**
 * Reads the table in which the extension lists the processes that run jobs.
 */
final class Owners {

  public function __construct(
    private readonly Connection $database,
    private readonly Tables $tables,
    private readonly Thresholds $thresholds,
  ) {}

  /**
   * The rows, the oldest first, each with the database's time as its clock.
   *
   * @phpstan-return list<\stdClass>
   */
  public function rows(): array {
    $sql = "SELECT [o].*, {$this->tables->clock()} AS [clock] FROM {drucron_owner} [o] WHERE [pid] > 0 ORDER BY [started], [id]";
    return array_values($this->tables->using(fn () => $this->database->query($sql)->fetchAll()));
  }

  /**
   * Whether a run has had the lock "cron" for longer than slow_after.
   */
  public function isRunSlow(): bool {
    $slowAfter = $this->thresholds->seconds('slow_after') * 1e3;
    return (bool) array_filter($this->rows(), fn (\stdClass $row): bool => $row->cron_lock && $row->clock - $row->started >= $slowAfter);
  }

}
