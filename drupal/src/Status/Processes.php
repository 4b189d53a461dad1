<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drucron\Process as NativeProcess;
use Drucron\Sighting;
use Drupal\Core\Database\Connection;
use Drupal\Core\Lock\LockBackendInterface;
use Drupal\drucron\Availability;
use Drupal\drucron\Database\NativeConnection;
use Drupal\drucron\Database\Owners;
use Drupal\drucron\Database\Tables;

/**
 * Reads who is running and who has the lock, without taking any.
 */
final class Processes {

  /**
   * The row of the semaphore table for a dead process's lock in a lock service.
   */
  public const INHERITED_LOCK = 'drucron:inherited';

  public function __construct(
    private readonly Connection $database,
    private readonly Tables $tables,
    private readonly Owners $owners,
    private readonly Availability $availability,
    private readonly NativeConnection $native,
    private readonly LockBackendInterface $lock,
    private readonly bool $lockIsSemaphore,
  ) {}

  /**
   * Every process that has a row.
   *
   * @return list<\Drupal\drucron\Status\Process>
   *   The oldest first.
   */
  public function all(): array {
    return array_map($this->read(...), $this->owners->rows());
  }

  /**
   * The holder of the lock "cron", if any.
   *
   * @phpstan-param list<\Drupal\drucron\Status\Process> $processes
   */
  public function lockHolder(array $processes): ?CronLockHolder {
    if (!$this->lockIsSemaphore) {
      return match (TRUE) {
        in_array(TRUE, array_column($processes, 'holdsLock'), TRUE) => new CronLockHolder('drucron'),
        $this->lock->lockMayBeAvailable('cron'), $this->semaphore(self::INHERITED_LOCK) !== NULL => NULL,
        default => new CronLockHolder('service'),
      };
    }
    $row = $this->semaphore('cron');
    return $row === NULL ? NULL : new CronLockHolder(str_starts_with($row->value, 'drucron:') ? 'drucron' : 'stock', $row->value, (float) $row->expire);
  }

  /**
   * A row of the semaphore table, unless it has expired.
   */
  private function semaphore(string $name): ?\stdClass {
    $row = $this->tables->using(fn () => $this->database->query('SELECT [value], [expire] FROM {semaphore} WHERE [name] = :name', [':name' => $name])->fetchObject());
    return $row && $row->expire >= microtime(TRUE) ? $row : NULL;
  }

  /**
   * Reads a row of drucron_owner.
   */
  private function read(\stdClass $row): Process {
    $seen = $this->availability->extensionProblem() === NULL ? NativeProcess::sight($row->id, $this->native->site()) : NULL;
    $memory = $seen?->stack === NULL ? $row->memory : $seen->memory;
    $state = self::state($row, $seen);
    // A process that has ended was last awake then, or last beat then.
    $until = $state === 'alive' || $state === 'frozen' ? $row->clock : ($seen === NULL ? $row->beat : $row->clock - $seen->asleepFor * 1e3);
    return new Process(
      id: $row->id,
      host: $row->host,
      pid: (int) $row->pid,
      state: $state,
      holdsLock: (bool) $row->cron_lock,
      age: max($row->clock - $row->started, 0) / 1e3,
      silence: max($row->clock - $row->beat, 0) / 1e3,
      job: $row->job,
      item: $row->announced ?? $row->item,
      busyFor: max($until - $row->since, 0) / 1e3,
      stack: $seen->stack ?? $row->stack,
      memory: $memory === NULL ? NULL : (int) $memory,
      batch: $row->batch === NULL ? NULL : array_map(intval(...), explode(',', $row->batch)),
      lease: (int) $row->lease,
    );
  }

  /**
   * Judges a row as the extension's rescue does.
   */
  private static function state(\stdClass $row, ?Sighting $seen): string {
    return match (TRUE) {
      $seen?->exists === FALSE, $row->rescuer !== NULL => 'dead',
      abs($row->clock - $row->beat) <= $row->patience => 'alive',
      $seen === NULL => 'silent',
      // Without a heartbeat thread, silence is just a long job.
      default => $row->heartbeat && $seen->asleepFor * 1e3 > $row->patience ? 'frozen' : 'alive',
    };
  }

}
