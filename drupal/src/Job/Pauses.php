<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\drucron\Database\Tables;

/**
 * The pauses that operators have set. They are state, and so never imported.
 */
final class Pauses {

  /**
   * In place of a job id: every job.
   */
  public const ALL = '*';

  /**
   * For so many seconds a process may go by what it last read.
   */
  public const LAG = 0.25;

  /**
   * In state: when a suspension was last ended by hand. Supervisors watch it.
   */
  public const RESUMED_KEY = 'drucron.resumed';

  /**
   * Each pause is a row, so that two operators never undo each other's.
   */
  private const COLLECTION = 'drucron.pauses';

  /**
   * What was last read.
   *
   * @var array<string, array{since: int, until: int|null}>
   */
  private array $stored = [];

  /**
   * When that was, in monotonic seconds.
   */
  private float $readAt = -INF;

  public function __construct(
    private readonly KeyValueFactoryInterface $keyValue,
    private readonly TimeInterface $time,
    private readonly Tables $tables,
    private readonly Connection $database,
  ) {}

  /**
   * The pauses in force, with their Unix times.
   *
   * @phpstan-return array<string, array{since: int, until: int|null}>
   */
  public function all(): array {
    $now = hrtime(TRUE) / 1e9;
    if ($now - $this->readAt > self::LAG) {
      $this->stored = $this->keyValue->get(self::COLLECTION)->getAll();
      $this->readAt = $now;
    }
    return array_filter($this->stored, fn (array $pause): bool => ($pause['until'] ?? INF) > $this->time->getCurrentTime());
  }

  /**
   * Whether a job is paused, by itself or with all others.
   */
  public function isPaused(string $job): bool {
    $pauses = $this->all();
    return isset($pauses[$job]) || isset($pauses[self::ALL]);
  }

  /**
   * The Unix times until which workers have suspended their queues, by job.
   *
   * @phpstan-return array<string, int>
   */
  public function suspensions(): array {
    $clock = $this->tables->clock();
    $rows = $this->tables->rows("SELECT [job], [suspended_until] - $clock AS [rest] FROM {drucron_pace} WHERE [suspended_until] > $clock ORDER BY [job]");
    return array_map(fn (mixed $rest): int => $this->time->getCurrentTime() + (int) ceil($rest / 1000), array_column($rows, 'rest', 'job'));
  }

  /**
   * Pauses a job or ALL, for so many seconds or until it is resumed.
   */
  public function pause(string $job, ?float $seconds = NULL): void {
    $now = $this->time->getCurrentTime();
    $this->keyValue->get(self::COLLECTION)->set($job, [
      'since' => $this->all()[$job]['since'] ?? $now,
      'until' => $seconds === NULL ? NULL : $now + (int) ceil($seconds),
    ]);
    $this->readAt = -INF;
  }

  /**
   * Ends a job's pause and suspension, the pause of ALL, or with NULL all.
   */
  public function resume(?string $job): void {
    $store = $this->keyValue->get(self::COLLECTION);
    $job === NULL ? $store->deleteAll() : $store->delete($job);
    foreach (array_filter(array_keys($this->suspensions()), fn (string $queue): bool => $queue === ($job ?? $queue)) as $queue) {
      $this->database->update('drucron_pace')->fields(['suspended_until' => 0])->condition('job', $queue)->execute();
      $this->keyValue->get('state')->set(self::RESUMED_KEY, $this->time->getCurrentMicroTime());
    }
    $this->readAt = -INF;
  }

}
