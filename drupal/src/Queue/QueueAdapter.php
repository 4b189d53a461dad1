<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drucron\Item;
use Drucron\QueueBackend;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\Queue\DelayableQueueInterface;
use Drupal\Core\Queue\QueueGarbageCollectionInterface;
use Drupal\Core\Queue\QueueInterface;
use Drupal\drucron\Job\Job;

/**
 * Any Drupal queue as the extension's portable store.
 *
 * An item is known by its payload, as its id may be missing or new at each
 * delivery. It is set aside by moving it into its failure record.
 */
class QueueAdapter implements QueueBackend {

  /**
   * By when the lease of each claimed item ends.
   *
   * @var \WeakMap<\Drucron\Item, int>
   */
  protected \WeakMap $leases;

  public function __construct(
    protected readonly QueueInterface $queue,
    protected readonly string $job,
    protected readonly TimeInterface $time,
    private readonly Connection $database,
    // Whether to free expired items before the first claim.
    private bool $collectGarbage,
  ) {
    $this->leases = new \WeakMap();
  }

  /**
   * {@inheritdoc}
   */
  public function claim(int $lease): ?Item {
    $collector = $this->collectGarbage ? DatabaseQueue::collectorOf($this->queue, Job::nameOf($this->job)) : NULL;
    $this->collectGarbage = FALSE;
    if ($collector instanceof QueueGarbageCollectionInterface) {
      $collector->garbageCollection();
    }
    $item = $this->claimItem($lease);
    if ($item !== NULL) {
      $this->leases[$item] = $this->time->getCurrentTime() + $lease;
    }
    return $item;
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
    if ($this->isLeased($item)) {
      $this->queue->releaseItem(self::original($item));
    }
  }

  /**
   * {@inheritdoc}
   */
  public function delay(Item $item, int $delay): void {
    if ($this->queue instanceof DelayableQueueInterface && $this->isLeased($item)) {
      $this->queue->delayItem(self::original($item), $delay);
    }
  }

  /**
   * {@inheritdoc}
   */
  public function setAside(Item $item): void {
    // Under an id of its own, so that an item with the same payload is new.
    $kept = ['payload' => serialize($item->data), 'item' => $item->id . '-' . bin2hex(random_bytes(3))];
    $move = $this->database->update('drucron_failure')->fields($kept)->condition('job', $this->job)->condition('item', (string) $item->id);
    // One that cannot be moved now comes back, and is set aside again.
    if (!$this->database->inTransaction() && $move->execute() > 0) {
      $this->queue->deleteItem(self::original($item));
    }
  }

  /**
   * Claims the next item, and names it.
   */
  protected function claimItem(int $lease): ?Item {
    $original = $this->queue->claimItem($lease);
    if (!is_object($original)) {
      // Failed items that would have come back by now are gone.
      $this->database->delete('drucron_failure')
        ->condition('job', $this->job)
        ->condition('state', ['failing', 'delayed'], 'IN')
        ->condition('due', $this->time->getCurrentTime() - $lease, '<')
        ->execute();
      return NULL;
    }
    return self::byPayload($original);
  }

  /**
   * An item that is known by its payload.
   */
  protected static function byPayload(object $original): Item {
    $data = $original->data ?? NULL;
    $fingerprint = md5(serialize($data));
    return new Item(PayloadId::of($fingerprint), $data, $original, fingerprint: $fingerprint);
  }

  /**
   * The backend's id. Some name it as Drupal 6 did.
   */
  public static function idOf(object $original): string {
    $id = $original->item_id ?? $original->qid ?? '';
    return is_scalar($id) ? (string) $id : '';
  }

  /**
   * The item as the queue's methods take it.
   */
  protected static function original(Item $item): object {
    return $item->original ?? (object) ['item_id' => $item->id];
  }

  /**
   * Whether the lease still lasts. After it, the item may be another's.
   */
  private function isLeased(Item $item): bool {
    return ($this->leases[$item] ?? PHP_INT_MAX) >= $this->time->getCurrentTime();
  }

}
