<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\Core\Database\Connection;
use Drupal\drucron\Availability;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Queue\StoredItem;
use Drupal\drucron\Run\JobRunner;

/**
 * Frees the locks and items of processes that will not do so themselves.
 */
final class Unlocker {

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
    $processes = $this->processes->all();
    $forcedIds = array_column($forced, 'id');
    if ($this->availability->extensionProblem() !== NULL || $this->availability->isOutdated()) {
      foreach ($processes as $process) {
        if (!$process->isLive() || in_array($process->id, $forcedIds, TRUE)) {
          $this->freeWithoutExtension($process);
        }
      }
    }
    else {
      array_map($this->runner->rescue(...), $forcedIds ?: [NULL]);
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
   * Removes the lock, unless it has changed hands.
   */
  private function removeLock(CronLockHolder $holder): void {
    $this->database->delete('semaphore')->condition('name', 'cron')->condition('value', (string) $holder->value)->execute();
  }

  /**
   * Blames nothing. A process without its row can write nothing more.
   */
  private function freeWithoutExtension(Process $process): void {
    $row = $this->database->query('SELECT * FROM {drucron_owner} WHERE [id] = :id', [':id' => $process->id])->fetchObject();
    if (!empty($row->held_until)) {
      $this->items->giveBack(Job::nameOf($row->job), new StoredItem($row->announced, $row->fingerprint, (int) $row->held_until));
    }
    if (!empty($row->lock_until)) {
      $this->database->merge('semaphore')->key('name', Processes::INHERITED_LOCK)->fields([
        'value' => 'cron',
        'expire' => $row->lock_until / 1e3,
      ])->execute();
    }
    $this->database->delete('drucron_owner')->condition('id', $process->id)->execute();
    if ($process->batch !== NULL) {
      $this->database->update('queue')->fields(['expire' => 0])->condition('item_id', $process->batch, 'IN')->condition('expire', $process->lease)->execute();
    }
  }

}
