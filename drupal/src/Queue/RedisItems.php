<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Queue\QueueInterface;

/**
 * The items of a queue of the Redis module.
 *
 * It keeps payloads in a hash, and each lease as a key that expires. Its own
 * methods leave that key behind, which only a short lease can afford.
 */
final class RedisItems implements ItemsByIdInterface {

  /**
   * The seconds by which two readings of one lease can differ.
   */
  private const BLUR = 2;

  private function __construct(
    private readonly QueueInterface $queue,
    private readonly TimeInterface $time,
    private readonly mixed $client,
    private readonly string $hash,
    private readonly string $leasePrefix,
  ) {}

  /**
   * The items of a queue, or NULL if it is of another kind.
   *
   * The module has a class for each client, and renames them between releases.
   */
  public static function of(QueueInterface $queue, TimeInterface $time): ?self {
    $parts = (fn (): array => get_object_vars($this))->call($queue);
    return isset($parts['client'], $parts['availableItems'], $parts['leasedKeyPrefix'])
      ? new self($queue, $time, $parts['client'], $parts['availableItems'], $parts['leasedKeyPrefix'])
      : NULL;
  }

  /**
   * {@inheritdoc}
   */
  public function find(array $ids): array {
    $items = [];
    foreach ($ids as $id) {
      $stored = $this->client->hget($this->hash, (string) $id);
      if (is_string($stored)) {
        $items[$id] = new StoredItem((string) $id, md5($stored), $this->expire((string) $id));
      }
    }
    return $items;
  }

  /**
   * {@inheritdoc}
   */
  public function setExpire(StoredItem $item, int $expire): bool {
    if (!$this->isUnchanged($item)) {
      return FALSE;
    }
    if ($expire > 0) {
      $this->client->setex($this->leasePrefix . $item->id, max($expire - $this->time->getCurrentTime(), 1), '1');
    }
    elseif ($item->expire > 0) {
      $this->queue->releaseItem(self::handle($item));
      // Unless a consumer has claimed it already.
      $this->isUnchanged($item) && $this->client->del($this->leasePrefix . $item->id);
    }
    return TRUE;
  }

  /**
   * {@inheritdoc}
   */
  public function release(array $items): int {
    return count(array_filter($items, fn (StoredItem $item): bool => $this->setExpire($item, 0)));
  }

  /**
   * {@inheritdoc}
   */
  public function delete(array $items): int {
    $deleted = 0;
    foreach ($items as $item) {
      if ($this->isUnchanged($item)) {
        // The module takes an id off the claimed list only, and one that is
        // left on the other would make the queue look empty when it came up.
        $this->client->lrem(...$this->readyListArguments($item));
        $this->queue->deleteItem(self::handle($item));
        $this->dropLease($item->id);
        $deleted++;
      }
    }
    return $deleted;
  }

  /**
   * {@inheritdoc}
   */
  public function extent(): array {
    $ids = $this->client->hkeys($this->hash);
    return [count($ids), (int) max([0, ...$ids])];
  }

  /**
   * {@inheritdoc}
   */
  public function idsUpTo(int $last): array {
    $ids = array_filter($this->client->hkeys($this->hash), fn (int|string $id): bool => $id <= $last);
    // The newest are at the end of the list from which Redis searches.
    rsort($ids);
    return array_chunk($ids, 1000);
  }

  /**
   * {@inheritdoc}
   */
  public function payload(string $id, int $bytes): ?string {
    $stored = $this->client->hget($this->hash, $id);
    return is_string($stored) ? substr($stored, 0, $bytes) : NULL;
  }

  /**
   * Removes the lease of an item that has been deleted.
   */
  public function dropLease(string $id): void {
    $this->client->del($this->leasePrefix . $id);
  }

  /**
   * {@inheritdoc}
   */
  public function asideExpire(): int {
    return QueueTable::ASIDE_32_BIT;
  }

  /**
   * {@inheritdoc}
   */
  public function isAside(StoredItem $item): bool {
    return $item->expire >= QueueTable::ASIDE_32_BIT - QueueTable::ASIDE_SLACK;
  }

  /**
   * When an item's lease ends, or 0 if it has none.
   */
  private function expire(string $id): int {
    $left = (int) $this->client->ttl($this->leasePrefix . $id);
    return $left < 0 ? 0 : $this->time->getCurrentTime() + $left;
  }

  /**
   * Whether an item's lease is as it was found.
   *
   * @phpstan-impure
   */
  private function isUnchanged(StoredItem $item): bool {
    return abs($this->expire($item->id) - $item->expire) <= self::BLUR;
  }

  /**
   * What takes an item off the list of ready ones. Predis has its own order.
   *
   * @phpstan-return list<int|string>
   */
  private function readyListArguments(StoredItem $item): array {
    $list = substr($this->hash, 0, -strlen('items')) . 'avail';
    return str_starts_with($this->client::class, 'Predis') ? [$list, 1, $item->id] : [$list, $item->id, 1];
  }

  /**
   * An item as the queue's methods take it, in any release of the module.
   */
  private static function handle(StoredItem $item): object {
    return (object) ['qid' => $item->id, 'item_id' => $item->id];
  }

}
