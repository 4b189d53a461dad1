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
  public function setExpire(array $items, int $expire): int {
    $changed = 0;
    foreach ($items as $item) {
      if (!$this->isUnchanged($item)) {
        continue;
      }
      if ($expire > 0) {
        $this->client->setex($this->leasePrefix . $item->id, max($expire - $this->time->getCurrentTime(), 1), '1');
        if ($item->expire === 0) {
          // As a claim does, and in an order in which it is always on a list.
          $this->client->lpush($this->list('claimed'), $item->id);
          if (!$this->unlist('avail', $item->id)) {
            $this->unlist('claimed', $item->id);
          }
        }
      }
      elseif ($item->expire > 0) {
        $this->queue->releaseItem(self::handle($item));
        // Unless a consumer has claimed it already.
        if ($this->isUnchanged($item)) {
          $this->dropLease($item->id);
        }
      }
      $changed++;
    }
    return $changed;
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
        $this->unlist('avail', $item->id);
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
  public function payloads(array $ids, int $bytes): array {
    $stored = array_combine($ids, array_map(fn (int|string $id): mixed => $this->client->hget($this->hash, (string) $id), $ids));
    return array_map(fn (string $payload): string => substr($payload, 0, $bytes), array_filter($stored, is_string(...)));
  }

  /**
   * {@inheritdoc}
   */
  public function search(string $text, int $limit): array {
    $found = [];
    foreach (array_chunk($this->client->hkeys($this->hash), 500) as $ids) {
      $stored = array_combine($ids, $this->client->hmget($this->hash, $ids));
      array_push($found, ...array_keys(array_filter($stored, fn (mixed $payload): bool => stripos((string) $payload, $text) !== FALSE)));
      if (count($found) >= $limit) {
        break;
      }
    }
    return array_slice($found, 0, $limit);
  }

  /**
   * {@inheritdoc}
   */
  public function moveToFront(string $id): void {
    // Of the two, this removes the one further back, or the one that is left.
    $this->client->rpush($this->list('avail'), $id);
    $this->unlist('avail', $id);
  }

  /**
   * Ends within a minute the leases of those items that are set aside.
   *
   * Only its failure record tells of such an item, unlike one in a table. So
   * this comes before that is deleted, in case the process gets no further.
   *
   * @phpstan-param list<\Drupal\drucron\Queue\StoredItem> $items
   * @phpstan-return list<\Drupal\drucron\Queue\StoredItem>
   */
  public function shortenAside(array $items): array {
    return array_map(function (StoredItem $item): StoredItem {
      $soon = $this->time->getCurrentTime() + 60;
      return $item->expire >= $this->asideFrom() && $this->setExpire([$item], $soon) ? new StoredItem($item->id, $item->fingerprint, $soon) : $item;
    }, $items);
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
  public function asideFrom(): int {
    return self::ASIDE_32_BIT - self::ASIDE_SLACK;
  }

  /**
   * The key of the list "avail" or "claimed".
   */
  private function list(string $name): string {
    return substr($this->hash, 0, -strlen('items')) . $name;
  }

  /**
   * Takes an id off such a list once, and says whether it was there.
   */
  private function unlist(string $list, string $id): bool {
    return (bool) $this->client->lrem($this->list($list), ...(str_starts_with($this->client::class, 'Predis') ? [1, $id] : [$id, 1]));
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
   * An item as the queue's methods take it, in any release of the module.
   */
  private static function handle(StoredItem $item): object {
    return (object) ['qid' => $item->id, 'item_id' => $item->id];
  }

}
