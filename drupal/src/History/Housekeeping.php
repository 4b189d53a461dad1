<?php

declare(strict_types=1);

namespace Drupal\drucron\History;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\State\StateInterface;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Queue\FailedItems;

/**
 * Keeps drucron's own tables small, and samples the backlogs.
 *
 * It is no cron hook, so that it neither shows in the log nor can be off.
 */
final class Housekeeping {

  public const STATE_KEY = 'drucron.housekeeping_last';

  private const INTERVAL = 300;

  public function __construct(
    private readonly Connection $database,
    private readonly Tables $tables,
    private readonly StateInterface $state,
    private readonly TimeInterface $time,
    private readonly JobRepository $jobs,
    private readonly History $history,
    private readonly FailedItems $failedItems,
    private readonly Backlogs $backlogs,
  ) {}

  /**
   * Prunes and samples, unless that was done in the last few minutes.
   */
  public function runIfDue(): void {
    $now = $this->time->getCurrentTime();
    if (abs($now - (int) $this->state->get(self::STATE_KEY, 0)) < self::INTERVAL) {
      return;
    }
    $this->state->set(self::STATE_KEY, $now);
    $this->tables->using(fn () => $this->prune($now));
    $this->tables->using(fn () => $this->backlogs->sample($now));
  }

  /**
   * Drops what is old, and what belongs to jobs or items that are gone.
   */
  private function prune(int $now): void {
    $jobs = array_map(strval(...), array_keys($this->jobs->all()));
    $this->history->prune($jobs);
    $this->history->pruneRemoved($jobs);
    $this->database->delete('drucron_schedule')->condition('job', $jobs ?: [''], 'NOT IN')->execute();
    $this->database->delete('drucron_failure')->condition('item', '')->condition('job', $jobs ?: [''], 'NOT IN')->execute();
    $this->database->delete('drucron_pace')->condition('job', $jobs ?: [''], 'NOT IN')->execute();
    $this->failedItems->prune();
    // Entries from a clock that was ahead would stay the newest.
    $this->database->update('drucron_history')->fields(['started' => $now * 1000])->condition('job', $jobs ?: [''], 'IN')->condition('started', ($now + 3600) * 1000, '>')->execute();
  }

}
