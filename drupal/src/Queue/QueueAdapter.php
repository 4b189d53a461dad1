<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drucron\Item;
use Drucron\QueueBackend;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\DatabaseException;
use Drupal\Core\Database\Query\SelectInterface;
use Drupal\Core\Queue\DatabaseQueue as CoreDatabaseQueue;
use Drupal\Core\Queue\DelayableQueueInterface;
use Drupal\Core\Queue\QueueGarbageCollectionInterface;
use Drupal\Core\Queue\QueueInterface;

/**
 * Any Drupal queue as the extension's portable store.
 */
final class QueueAdapter implements QueueBackend {

  /**
   * By when the lease of each claimed item ends.
   *
   * @var \WeakMap<\Drucron\Item, int>
   */
  private \WeakMap $leases;

  /**
   * Constructs the adapter.
   *
   * @param \Drupal\Core\Queue\QueueInterface $queue
   *   The queue.
   * @param \Drupal\Component\Datetime\TimeInterface $time
   *   The clock that the queue goes by.
   * @param bool $collectGarbage
   *   Whether to free expired items before the first claim.
   */
  public function __construct(
    private readonly QueueInterface $queue,
    private readonly TimeInterface $time,
    private bool $collectGarbage,
  ) {
    $this->leases = new \WeakMap();
  }

  /**
   * {@inheritdoc}
   */
  public function claim(int $lease): ?Item {
    if ($this->collectGarbage && $this->queue instanceof QueueGarbageCollectionInterface) {
      $this->collectGarbage = FALSE;
      $this->queue->garbageCollection();
    }
    $earliest = $this->time->getCurrentTime() + $lease;
    try {
      $item = $this->queue->claimItem($lease);
    }
    catch (\Throwable $e) {
      // Core unserializes after it has leased the item, and that can throw.
      $id = $e instanceof DatabaseException ? NULL : $this->findUnreadable($earliest, $this->time->getCurrentTime() + $lease);
      return $id === NULL ? throw $e : new Item($id, readable: FALSE);
    }
    if (!is_object($item)) {
      return NULL;
    }
    // Some backends name the id as Drupal 6 did.
    $id = $item->item_id ?? $item->qid ?? '';
    $data = $item->data ?? NULL;
    $readable = $data !== FALSE || !$this->queue instanceof CoreDatabaseQueue || $this->storesFalse($this->queue, $id);
    $claimed = new Item(is_int($id) ? $id : (string) $id, $data, $item, $readable);
    $this->leases[$claimed] = $this->time->getCurrentTime() + $lease;
    return $claimed;
  }

  /**
   * {@inheritdoc}
   */
  public function delete(Item $item): void {
    $this->queue->deleteItem(self::original($item));
  }

  /**
   * {@inheritdoc}
   */
  public function release(Item $item): void {
    if (!$this->isAnothers($item)) {
      $this->queue->releaseItem(self::original($item));
    }
  }

  /**
   * {@inheritdoc}
   */
  public function delay(Item $item, int $delay): void {
    if ($this->queue instanceof DelayableQueueInterface && !$this->isAnothers($item)) {
      $this->queue->delayItem(self::original($item), $delay);
    }
  }

  /**
   * {@inheritdoc}
   */
  public function setAside(Item $item): void {
    $this->delay($item, match (TRUE) {
      $this->queue instanceof DatabaseQueue => DatabaseQueue::ASIDE - $this->time->getCurrentTime(),
      // A subclass may have a table of its own, with a 32-bit column.
      $this->queue instanceof CoreDatabaseQueue => max(2147480000 - $this->time->getCurrentTime(), 3600),
      // Others cannot release by id, so it must come back by itself.
      default => 3600,
    });
  }

  /**
   * The item as the queue's methods take it.
   */
  private static function original(Item $item): object {
    return $item->original ?? (object) ['item_id' => $item->id];
  }

  /**
   * Whether the lease has run out and another consumer is known to have one.
   */
  private function isAnothers(Item $item): bool {
    $until = $this->leases[$item] ?? PHP_INT_MAX;
    return $until < $this->time->getCurrentTime()
      && $this->queue instanceof CoreDatabaseQueue
      && self::rows($this->queue)->condition('item_id', $item->id)->condition('expire', $until, '>')->execute()->fetchField() !== FALSE;
  }

  /**
   * Whether a payload of FALSE is real, and not a failure to unserialize.
   */
  private function storesFalse(CoreDatabaseQueue $queue, mixed $id): bool {
    return self::rows($queue)->condition('item_id', $id)->execute()->fetchField(1) === serialize(FALSE);
  }

  /**
   * The id of an item, leased until about then, that throws when it is read.
   */
  private function findUnreadable(int $earliest, int $latest): ?string {
    if (!$this->queue instanceof CoreDatabaseQueue) {
      return NULL;
    }
    $name = (new \ReflectionProperty($this->queue, 'name'))->getValue($this->queue);
    foreach (self::rows($this->queue)->condition('name', $name)->condition('expire', [$earliest, $latest], 'BETWEEN')->execute() as $row) {
      try {
        // phpcs:ignore DrupalPractice.FunctionCalls.InsecureUnserialize
        @unserialize((string) $row->data);
      }
      catch (\Throwable) {
        return (string) $row->item_id;
      }
    }
    return NULL;
  }

  /**
   * A query for the ids and stored payloads in the queue's table.
   */
  private static function rows(CoreDatabaseQueue $queue): SelectInterface {
    return (new \ReflectionProperty($queue, 'connection'))->getValue($queue)
      ->select($queue::TABLE_NAME, 'q')
      ->fields('q', ['item_id', 'data']);
  }

}
