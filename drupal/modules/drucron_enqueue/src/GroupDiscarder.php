<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue;

use Drupal\Core\Queue\QueueFactory;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Status\Processes;
use Drupal\drucron_enqueue\Storage\Copies;
use Drupal\drucron_enqueue\Storage\Members;
use Drupal\drucron_enqueue\Storage\SharedItems;
use Drupal\drucron_enqueue\Storage\Sql;

/**
 * Deletes the waiting items of a cancelled group that nobody else wants.
 */
final class GroupDiscarder {

  public function __construct(
    private readonly Copies $copies,
    private readonly Sql $sql,
    private readonly Members $members,
    private readonly SharedItems $shared,
    private readonly QueueFactory $queues,
    private readonly ItemAccess $access,
    private readonly Processes $processes,
  ) {}

  /**
   * Does so. FALSE if some were in a process's hand, and may come back.
   */
  public function discard(int $group): bool {
    $unique = $this->copies->queues();
    $settled = [];
    $isComplete = TRUE;
    foreach ($this->members->waiting($group) as $page) {
      $queues = [];
      foreach ($page as $item) {
        $queues[$item->name][] = $item->item_id;
      }
      foreach ($queues as $name => $ids) {
        // Any item of a unique queue may stand for a copy that was dropped.
        if (!in_array((string) $name, $unique, TRUE)) {
          // A worker that counts its queue gives back the rest of its batch.
          $settled[$name] ??= $this->queues->get((string) $name)->numberOfItems();
          $isComplete = $this->sql->atomically(fn (): bool => $this->deleteUnwanted((string) $name, $ids)) && $isComplete;
        }
      }
    }
    return $isComplete;
  }

  /**
   * The same for some items of one queue.
   *
   * @phpstan-param list<int|string> $ids
   */
  private function deleteUnwanted(string $queue, array $ids): bool {
    // Whoever asks for one of them has its lock, or finds it taken.
    $locked = array_column($this->sql->rows("SELECT item_id FROM {queue} {$this->sql->byPrimaryKey()} WHERE item_id IN ({$this->sql->numbers($ids)}) {$this->sql->forUpdateUnlessLocked()}"), 'item_id');
    $unwanted = array_values(array_diff($locked, $this->shared->wanted($locked)));
    $items = $this->access->of($queue);
    // In this order: a claim that a row shows is then on a process's list.
    $found = $items?->find($unwanted) ?? [];
    $free = array_values(array_diff_key($found, $this->processes->inHand(Job::QUEUE_PREFIX . $queue)));
    $this->members->markDiscarded($queue, array_column($free, 'id'));
    return $items?->delete($free) === count($unwanted) && count($locked) === count($ids);
  }

}
