<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drucron\Process as NativeProcess;
use Drupal\Core\Lock\LockBackendInterface;
use Drupal\drucron\Availability;
use Drupal\drucron\Database\NativeConnection;
use Drupal\drucron\Database\Tables;

/**
 * Reads who is running and who has the lock, without taking any.
 */
final class Processes {

  /**
   * The row of the semaphore table for a dead process's lock in a lock service.
   */
  private const INHERITED_LOCK = 'drucron:inherited';

  public function __construct(
    private readonly Tables $tables,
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
    return array_map($this->read(...), $this->tables->owners());
  }

  /**
   * The ids of the items that a job's live processes hold, as keys.
   *
   * @return array<int|string, bool>
   *   TRUE for one that runs outside a batch.
   */
  public function inHand(string $job): array {
    $workers = array_filter($this->all(), fn (Process $process): bool => $process->job === $job && $process->isLive());
    $ids = array_map(fn (Process $process): array => array_fill_keys($process->claimed(), $process->batch === NULL), $workers);
    return array_replace([], ...$ids, ...array_map(array_filter(...), $ids));
  }

  /**
   * The holder of the lock "cron", if any.
   *
   * @phpstan-param list<\Drupal\drucron\Status\Process> $processes
   */
  public function lockHolder(array $processes): ?CronLockHolder {
    if (!$this->lockIsSemaphore) {
      return match (TRUE) {
        in_array(TRUE, array_column($processes, 'holdsLock'), TRUE) => new CronLockHolder(HolderKind::Drucron),
        $this->lock->lockMayBeAvailable('cron'), $this->semaphore(self::INHERITED_LOCK) !== NULL => NULL,
        default => new CronLockHolder(HolderKind::Service),
      };
    }
    $row = $this->semaphore('cron');
    return $row === NULL ? NULL : new CronLockHolder(str_starts_with($row->value, 'drucron:') ? HolderKind::Drucron : HolderKind::Stock, $row->value, (float) $row->expire);
  }

  /**
   * A row of the semaphore table, unless it has expired.
   */
  private function semaphore(string $name): ?\stdClass {
    $row = $this->tables->rows('SELECT [value], [expire] FROM {semaphore} WHERE [name] = :name', [':name' => $name])[0] ?? NULL;
    return $row && $row->expire >= microtime(TRUE) ? $row : NULL;
  }

  /**
   * Reads a row of drucron_owner.
   */
  private function read(\stdClass $row): Process {
    [$silence, $patience] = [abs($row->clock - $row->beat) / 1e3, $row->patience / 1e3];
    $seen = $this->availability->extensionProblem() === NULL ? NativeProcess::sight($row->id, $this->native->site(), $silence, $patience, (bool) $row->heartbeat) : NULL;
    $memory = $seen?->stack === NULL ? $row->memory : $seen->memory;
    $state = match (TRUE) {
      $row->rescuer !== NULL, $seen?->exists === FALSE => Liveness::Dead,
      $seen === NULL => $silence > $patience || $this->tables->isCutOff($row) ? Liveness::Silent : Liveness::Alive,
      default => $seen->frozen ? Liveness::Frozen : Liveness::Alive,
    };
    // A process that has ended was last awake then, or last beat then.
    $until = $state === Liveness::Alive || $state === Liveness::Frozen ? $row->clock : ($seen === NULL ? $row->beat : $row->clock - $seen->asleepFor * 1e3);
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
      takenOverIn: $state === Liveness::Silent ? max($patience - $silence, 0) : 0,
      done: (int) ($row->done ?? 0),
      jobAge: max($row->clock - ($row->job_since ?: $row->started), 0) / 1e3,
      jobTime: max($until - ($row->job_since ?: $row->since), 0) / 1e3,
    );
  }

}
