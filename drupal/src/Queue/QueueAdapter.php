<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drucron\Item;
use Drucron\QueueBackend;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Queue\DelayableQueueInterface;
use Drupal\Core\Queue\QueueGarbageCollectionInterface;
use Drupal\Core\Queue\QueueInterface;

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

  /**
   * Constructs the adapter.
   *
   * @param \Drupal\Core\Queue\QueueInterface $queue
   *   The queue.
   * @param string $job
   *   Its job id.
   * @param \Drupal\Component\Datetime\TimeInterface $time
   *   The clock that the queue goes by.
   * @param \Drupal\drucron\Queue\FailedItems $failedItems
   *   The failure records.
   * @param bool $collectGarbage
   *   Whether to free expired items before the first claim.
   */
  public function __construct(
    protected readonly QueueInterface $queue,
    protected readonly string $job,
    protected readonly TimeInterface $time,
    private readonly FailedItems $failedItems,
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
    $this->isLeased($item) && $this->queue->releaseItem(self::original($item));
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
    // One that cannot be moved now comes back, and is set aside again.
    $this->failedItems->keepPayload($this->job, (string) $item->id, $item->data) && $this->queue->deleteItem(self::original($item));
  }

  /**
   * Claims the next item, and names it.
   */
  protected function claimItem(int $lease): ?Item {
    $original = $this->queue->claimItem($lease);
    if (!is_object($original)) {
      $this->failedItems->forgetOverdue($this->job, $this->time->getCurrentTime() - $lease);
      return NULL;
    }
    $item = self::byPayload($original);
    $this->failedItems->adopt($this->job, self::idOf($original), $item);
    return $item;
  }

  /**
   * An item that is known by its payload.
   */
  protected static function byPayload(object $original): Item {
    $data = $original->data ?? NULL;
    $fingerprint = md5(serialize($data));
    return new Item('p' . substr($fingerprint, 0, 12), $data, $original, fingerprint: $fingerprint);
  }

  /**
   * The backend's id. Some name it as Drupal 6 did.
   */
  protected static function idOf(object $original): string {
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
