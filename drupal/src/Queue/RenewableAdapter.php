<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drucron\Item;
use Drucron\RenewableBackend;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\Queue\DelayableQueueInterface;
use Drupal\Core\Queue\QueueInterface;

/**
 * The portable store on a queue whose items can be reached by their ids.
 *
 * An item that is not where its kind of queue keeps them, as with a subclass
 * that has a storage of its own, is treated as on any other backend.
 */
final class RenewableAdapter extends QueueAdapter implements RenewableBackend {

  /**
   * The seconds by which a lease can be later than was reckoned.
   */
  private const BLUR = 2;

  /**
   * The end of a longer lease that was written, while no answer has come.
   *
   * @var \WeakMap<\Drucron\Item, int>
   */
  private \WeakMap $unconfirmed;

  public function __construct(
    private readonly ItemsByIdInterface $items,
    // On a queue that cannot delay, where core leaves an item its lease.
    private readonly int $leastDelay,
    QueueInterface $queue,
    string $job,
    TimeInterface $time,
    Connection $database,
    bool $collectGarbage,
  ) {
    parent::__construct($queue, $job, $time, $database, $collectGarbage);
    $this->unconfirmed = new \WeakMap();
  }

  /**
   * {@inheritdoc}
   */
  public function renew(Item $item, int $lease): bool {
    return PayloadId::is($item->id) || $this->setExpire($item, $this->time->getCurrentTime() + $lease);
  }

  /**
   * {@inheritdoc}
   */
  public function delete(Item $item): void {
    // The queue may have been emptied meanwhile, and the id given to another.
    // An open transaction may not see the item of a batch at all.
    if (PayloadId::is($item->id) || $this->find($item) !== NULL || ($item->original === NULL && !$this->items->find([$item->id]))) {
      parent::delete($item);
      if ($this->items instanceof RedisItems) {
        $this->items->dropLease((string) $item->id);
      }
    }
  }

  /**
   * {@inheritdoc}
   */
  public function release(Item $item): void {
    match (TRUE) {
      PayloadId::is($item->id), $item->original === NULL => parent::release($item),
      $this->items instanceof RedisItems => $this->setExpire($item, 0),
      default => $this->findOwn($item) && $this->queue->releaseItem($item->original),
    };
  }

  /**
   * {@inheritdoc}
   */
  public function delay(Item $item, int $delay): void {
    match (TRUE) {
      PayloadId::is($item->id), $item->original === NULL => parent::delay($item, $delay),
      $this->queue instanceof DelayableQueueInterface => $this->findOwn($item) && $this->queue->delayItem($item->original, $delay),
      default => $this->renew($item, max($delay, $this->leastDelay)),
    };
  }

  /**
   * {@inheritdoc}
   */
  public function setAside(Item $item): void {
    $expire = Expire::asideIn($this->items);
    match (TRUE) {
      PayloadId::is($item->id) => parent::setAside($item),
      $item->original === NULL => parent::delay($item, $expire - $this->time->getCurrentTime()),
      default => $this->setExpire($item, $expire),
    };
  }

  /**
   * {@inheritdoc}
   */
  protected function claimItem(int $lease): ?Item {
    // What reading a payload does can then be blamed on its item.
    if (!$this->items->hasOwnClaim()) {
      $stored = $this->items->claimUnread($this->time->getCurrentTime() + $lease);
      return $stored === NULL ? NULL : $this->unread($stored);
    }
    $original = $this->queue->claimItem($lease);
    if (!is_object($original)) {
      return NULL;
    }
    $id = self::idOf($original);
    $stored = $this->items->find([$id])[$id] ?? NULL;
    if ($stored === NULL) {
      return self::byPayload($original);
    }
    $data = $original->data ?? NULL;
    // Core gives FALSE for a payload that does not unserialize.
    $readable = $data !== FALSE || !$this->items instanceof TableItems || $this->items->payloads([$id], 5)[$id] === serialize(FALSE);
    return new Item($id, $data, $original, $readable, $stored->fingerprint);
  }

  /**
   * An item whose payload is read when it is delivered.
   */
  private function unread(StoredItem $stored): Item {
    $original = (object) ['item_id' => $stored->id, 'qid' => $stored->id, 'created' => $stored->created];
    // If it has gone meanwhile, there is nothing to give back either.
    $read = fn (): mixed => $original->data = $this->items->read($stored->id);
    return new Item($stored->id, original: $original, fingerprint: $stored->fingerprint, read: $read);
  }

  /**
   * The item as it is stored, unless it is gone.
   */
  private function find(Item $item): ?StoredItem {
    $stored = $this->items->find([$item->id])[$item->id] ?? NULL;
    return $stored?->fingerprint === $item->fingerprint ? $stored : NULL;
  }

  /**
   * The same, unless another consumer has leased it since.
   */
  private function findOwn(Item $item): ?StoredItem {
    $stored = $this->find($item);
    // Or the item would be left to wait that lease out.
    if ($stored !== NULL && $stored->expire >= ($this->unconfirmed[$item] ?? INF) - self::BLUR && !Expire::isAside($this->items, $stored)) {
      $this->leases[$item] = $stored->expire;
    }
    $until = $this->leases[$item];
    $blur = $this->items instanceof RedisItems ? self::BLUR : 0;
    return $stored !== NULL && $stored->expire <= $until + $blur && ($stored->expire > 0 || $until >= $this->time->getCurrentTime()) ? $stored : NULL;
  }

  /**
   * Changes the lease of an item that is still this process's.
   */
  private function setExpire(Item $item, int $expire): bool {
    $stored = $this->findOwn($item);
    if ($stored !== NULL && $expire > $this->leases[$item] + self::BLUR) {
      $this->unconfirmed[$item] ??= $expire;
    }
    $changed = $stored !== NULL && $this->items->setExpire([$stored], $expire) > 0;
    if ($changed) {
      unset($this->unconfirmed[$item]);
      $this->leases[$item] = $expire;
    }
    return $changed;
  }

}
