<?php

declare(strict_types=1);

namespace Drupal\drucron\Triage;

use Drucron\Item as Delivery;
use Drucron\RenewableBackend;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Queue\RequeueException;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\Expire;
use Drupal\drucron\Queue\ItemsByIdInterface;
use Drupal\drucron\Queue\StoredItem;
use Drupal\drucron\Status\FailedItems;
use Drupal\drucron\Status\ItemState;

/**
 * A queue of one chosen item, which ends up deleted or as it was.
 *
 * A set-aside item gets no lease, so that it stays set aside whatever happens.
 */
final class TrialBackend implements RenewableBackend {

  /**
   * Whether the item has been handed out.
   */
  private bool $isClaimed = FALSE;

  /**
   * The item under this process's lease, while it has one.
   */
  private ?StoredItem $leased = NULL;

  public function __construct(
    private readonly Item $item,
    private readonly bool $keep,
    private readonly ?ItemsByIdInterface $items,
    private readonly FailedItems $failedItems,
    private readonly TimeInterface $time,
  ) {}

  /**
   * {@inheritdoc}
   */
  public function claim(int $lease): ?Delivery {
    if ($this->isClaimed) {
      return NULL;
    }
    $this->isClaimed = TRUE;
    $stored = $this->item->stored();
    if ($stored !== NULL && $this->item->state !== ItemState::Aside && !$this->lease($stored, $lease)) {
      return NULL;
    }
    $fingerprint = $stored->fingerprint ?? $this->failedItems->records($this->job(), [$this->item->id])[$this->item->id]->fingerprint ?? NULL;
    return $fingerprint === NULL ? NULL : new Delivery($this->item->id, fingerprint: $fingerprint, read: $this->payload(...));
  }

  /**
   * {@inheritdoc}
   */
  public function renew(Delivery $item, int $lease): bool {
    return $this->leased === NULL || $this->lease($this->leased, $lease);
  }

  /**
   * {@inheritdoc}
   */
  public function delete(Delivery $item): void {
    $this->finish();
    if (!$this->keep) {
      $this->leased = NULL;
    }
    $this->restore();
  }

  /**
   * {@inheritdoc}
   */
  public function release(Delivery $item): void {
    $this->restore();
  }

  /**
   * {@inheritdoc}
   */
  public function delay(Delivery $item, int $delay): void {
    $this->restore();
  }

  /**
   * {@inheritdoc}
   */
  public function setAside(Delivery $item): void {
    if ($this->leased !== NULL) {
      $this->items?->setExpire([$this->leased], Expire::asideIn($this->items));
    }
    $this->leased = NULL;
  }

  /**
   * Deletes the item, unless it is to be kept.
   */
  public function finish(): void {
    if (!$this->keep) {
      $this->items?->delete(array_filter([$this->leased ?? $this->item->stored()]));
      $this->failedItems->forget($this->job(), [$this->item->id]);
    }
  }

  /**
   * Ends the lease, and leaves the item to wait for as long as it had to.
   */
  public function restore(): void {
    if ($this->leased !== NULL) {
      $expire = (int) $this->item->expire;
      $this->items?->setExpire([$this->leased], $expire > $this->time->getCurrentTime() ? $expire : 0);
    }
    $this->leased = NULL;
  }

  /**
   * Leases the item, unless that has changed since it was last seen.
   */
  private function lease(StoredItem $seen, int $seconds): bool {
    $expire = $this->time->getCurrentTime() + $seconds;
    $isLeased = $this->items?->setExpire([$seen], $expire) > 0;
    $this->leased = $isLeased ? new StoredItem($seen->id, $seen->fingerprint, $expire, $seen->created) : NULL;
    return $isLeased;
  }

  /**
   * Reads the payload, from the backend or from the item's failure record.
   */
  private function payload(): mixed {
    return $this->item->isKept()
      // phpcs:ignore DrupalPractice.FunctionCalls.InsecureUnserialize
      ? unserialize($this->failedItems->payload($this->job(), $this->item->id) ?? throw new RequeueException())
      : ($this->items ?? throw new RequeueException())->read($this->item->id);
  }

  /**
   * The id of the item's job.
   */
  private function job(): string {
    return Job::QUEUE_PREFIX . $this->item->queue;
  }

}
