<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drucron\Process as NativeProcess;
use Drupal\Core\Database\Connection;
use Drupal\Core\Lock\LockBackendInterface;
use Drupal\drucron\Availability;
use Drupal\drucron\Database\Tables;

/**
 * Reads who is running and who has the lock, without taking any.
 */
final class Processes {

  public function __construct(
    private readonly Connection $database,
    private readonly Tables $tables,
    private readonly Availability $availability,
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
    $sql = "SELECT [o].*, {$this->tables->clock()} AS [clock] FROM {drucron_owner} [o] ORDER BY [started], [id]";
    return array_values(array_map(fn (\stdClass $row): Process => new Process(
      id: $row->id,
      host: $row->host,
      pid: (int) $row->pid,
      state: $this->state($row),
      holdsLock: (bool) $row->gate,
      age: max($row->clock - $row->started, 0) / 1e3,
      silence: max($row->clock - $row->beat, 0) / 1e3,
      job: $row->job,
      item: $row->announced ?? $row->item,
      busyFor: max($row->clock - $row->since, 0) / 1e3,
      stack: $row->stack,
      memory: $row->memory === NULL ? NULL : (int) $row->memory,
      batch: $row->batch === NULL ? NULL : array_map(intval(...), explode(',', $row->batch)),
      lease: (int) $row->lease,
    ), $this->tables->using(fn () => $this->database->query($sql)->fetchAll())));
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
        $this->lock->lockMayBeAvailable('cron') => NULL,
        default => new CronLockHolder('service'),
      };
    }
    $row = $this->tables->using(fn () => $this->database->query("SELECT [value], [expire] FROM {semaphore} WHERE [name] = 'cron'")->fetchObject());
    return $row && $row->expire >= microtime(TRUE)
      ? new CronLockHolder(str_starts_with($row->value, 'drucron:') ? 'drucron' : 'stock', $row->value, (float) $row->expire)
      : NULL;
  }

  /**
   * Judges a row as the extension's rescue does.
   */
  private function state(\stdClass $row): string {
    $exists = $this->availability->extensionProblem() === NULL ? NativeProcess::isAlive($row->id) : NULL;
    return match (TRUE) {
      $exists === FALSE, $row->rescuer !== NULL => 'dead',
      $row->clock - $row->beat <= $row->patience => 'alive',
      $exists === NULL => 'silent',
      // Without a heartbeat thread, silence is just a long job.
      default => $row->heartbeat ? 'frozen' : 'alive',
    };
  }

}
