<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue\Storage;

use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\Expire;

/**
 * Lets a new item replace a set-aside one that has its key and its payload.
 *
 * Or work that is queued each night, and always fails, would pile up.
 */
final class SetAsideItems {

  public function __construct(
    private readonly Sql $sql,
    private readonly QueueRows $rows,
    private readonly Members $members,
    private readonly SharedItems $shared,
  ) {}

  /**
   * Deletes the old items, in the transaction that has inserted the new ones.
   *
   * @param \Drupal\drucron_enqueue\Storage\Chunk $chunk
   *   The new items.
   * @param array<int|string, int> $ids
   *   Their ids, by the hashes of their keys.
   * @param array<int|string, int|string> $oldIds
   *   Those of the set-aside items that had the keys.
   */
  public function replace(Chunk $chunk, array $ids, array $oldIds): void {
    $query = "SELECT item_id, data FROM {queue} q {$this->sql->byPrimaryKey()} WHERE item_id IN ({$this->sql->numbers($oldIds)}) AND " . Expire::isAsideSql('q.expire') . " {$this->sql->forUpdateUnlessLocked()}";
    $payloads = $oldIds ? array_column($this->sql->rows($query), 'data', 'item_id') : [];
    $same = array_filter($oldIds, fn (int|string $id, int|string $hash): bool => isset($ids[$hash]) && ($payloads[$id] ?? NULL) === $chunk->payloads[$hash], ARRAY_FILTER_USE_BOTH);
    if ($same) {
      $this->members->markDiscarded($chunk->queue, $same);
      $this->sql->database->delete('drucron_failure')->condition('job', Job::QUEUE_PREFIX . $chunk->queue)->condition('item', array_map(strval(...), array_values($same)), 'IN')->execute();
      $this->rows->delete($same);
      // They now stand for the old requests too.
      $this->shared->keep(array_intersect_key($ids, $same));
    }
  }

}
