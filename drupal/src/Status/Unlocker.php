<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\Core\Database\Connection;
use Drupal\drucron\Availability;
use Drupal\drucron\Queue\HeldItems;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Run\JobRunner;

/**
 * Frees the locks and items of processes that will not do so themselves.
 */
final class Unlocker {

  /**
   * The seconds after which Drupal's locks of a dead process end, as a rule.
   */
  private const LOCK_WAIT = 30;

  public function __construct(
    private readonly Connection $database,
    private readonly Processes $processes,
    private readonly Availability $availability,
    private readonly JobRunner $runner,
    private readonly ItemAccess $items,
  ) {}

  /**
   * Frees what dead processes hold, what forced ones do, and stock cron's lock.
   *
   * @phpstan-param list<\Drupal\drucron\Status\Process> $forced
   */
  public function free(array $forced, ?CronLockHolder $stock): void {
    if (!$this->rescue(array_column($forced, 'id'))) {
      $dead = array_filter($this->processes->all(), fn (Process $process): bool => !$process->isLive());
      array_map($this->handOver(...), [...$forced, ...$dead]);
      HeldItems::free();
    }
    // The lock is read first, as a process writes its own row first.
    $holder = $this->processes->lockHolder([]);
    if ($holder?->kind === HolderKind::Drucron && !in_array(TRUE, array_column($this->processes->all(), 'holdsLock'), TRUE)) {
      $this->removeLock($holder);
    }
    if ($stock !== NULL) {
      $this->removeLock($stock);
    }
  }

  /**
   * Cuts every lease of a day short, as nobody will end it after an uninstall.
   *
   * A process that lives keeps core's cron out with its lock meanwhile.
   *
   * @return list<string>
   *   The queues whose backends were out of reach.
   */
  public function endLongLeases(): array {
    return $this->items->endLongLeases(fn (): bool => TRUE, time() + self::LOCK_WAIT);
  }

  /**
   * Has the extension clean up after dead processes. FALSE if it is missing.
   *
   * @phpstan-param list<string> $forced
   */
  public function rescue(array $forced = []): bool {
    if ($this->availability->extensionProblem() !== NULL || $this->availability->isOutdated()) {
      return FALSE;
    }
    array_map($this->runner->rescue(...), $forced ?: [NULL]);
    return TRUE;
  }

  /**
   * Removes the lock, unless it has changed hands.
   */
  private function removeLock(CronLockHolder $holder): void {
    $this->database->delete('semaphore')->condition('name', 'cron')->condition('value', (string) $holder->value)->execute();
  }

  /**
   * Takes a process's locks, and leaves its row for the extension to settle.
   *
   * Under core's cron, its items come back when their leases end.
   */
  private function handOver(Process $process): void {
    $this->database->query("UPDATE {drucron_owner} SET [rescuer] = 'unlock', [pid] = 0, [beat] = 1, [heartbeat] = 0, [run_lock] = NULL, [cron_lock] = 0, [slot] = NULL WHERE [id] = :id", [':id' => $process->id]);
    $this->items->endLongLeases(fn (\stdClass $owner): bool => $owner->id === $process->id, time() + self::LOCK_WAIT);
  }

}
