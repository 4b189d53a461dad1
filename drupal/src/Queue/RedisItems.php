<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Queue\QueueInterface;
use Drupal\Core\Queue\RequeueException;
use Drupal\drucron\PermanentFailureException;

/**
 * The items of a queue of the Redis module.
 *
 * It keeps payloads in a hash, ids on two lists, and each lease as a key that
 * expires. Its own methods take several steps, between which a process can die
 * or another get the same item. So each change here is one script.
 */
final class RedisItems implements ItemsByIdInterface {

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
      // A payload may not fit into PHP's memory.
      $stored = ($size = $this->client->hstrlen($this->hash, (string) $id)) > 16000000 ? (string) $size : $this->client->hget($this->hash, (string) $id);
      if (is_string($stored)) {
        $items[$id] = new StoredItem((string) $id, md5($stored), $this->expire((string) $id));
      }
    }
    return $items;
  }

  /**
   * {@inheritdoc}
   */
  public function hasOwnClaim(): bool {
    $class = (new \ReflectionMethod($this->queue, 'claimItem'))->getDeclaringClass();
    return $class->getParentClass() !== FALSE && !str_starts_with($class->name, 'Drupal\redis\\');
  }

  /**
   * {@inheritdoc}
   */
  public function claimUnread(int $expire): ?StoredItem {
    $lease = max($expire - $this->time->getCurrentTime(), 1);
    if (($id = $this->run('claim', $lease, $expire)) === 'soon') {
      usleep(110000);
      $id = $this->run('claim', $lease, $expire);
    }
    return $this->find([$id])[$id] ?? NULL;
  }

  /**
   * {@inheritdoc}
   */
  public function read(string $id): mixed {
    $stored = $this->client->hget($this->hash, $id);
    // phpcs:ignore DrupalPractice.FunctionCalls.InsecureUnserialize
    $item = is_string($stored) ? unserialize($stored) : throw new RequeueException();
    return $item ? ((object) $item)->data ?? NULL : throw new PermanentFailureException('The payload cannot be unserialized');
  }

  /**
   * {@inheritdoc}
   */
  public function setExpire(array $items, int $expire): int {
    return $this->change($items, $expire > 0 ? max($expire - $this->time->getCurrentTime(), 1) : 0, $expire);
  }

  /**
   * {@inheritdoc}
   */
  public function delete(array $items): int {
    return $this->change($items, 'delete');
  }

  /**
   * {@inheritdoc}
   */
  public function countReady(int $now): int {
    return $this->run('count');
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
  public function candidates(array $clues): \Generator {
    $ids = $this->client->hkeys($this->hash);
    sort($ids, SORT_NATURAL);
    foreach (array_chunk($ids, 500) as $chunk) {
      $stored = array_combine($chunk, $this->client->hmget($this->hash, $chunk));
      foreach ($clues as $texts) {
        $stored = array_filter($stored, fn (mixed $payload): bool => (bool) array_filter($texts, fn (string $text): bool => stripos((string) $payload, $text) !== FALSE));
      }
      yield array_keys($stored);
    }
  }

  /**
   * {@inheritdoc}
   */
  public function moveToFront(string $id): void {
    $this->run('front', $id);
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
      return Expire::isAside($this, $item) && $this->setExpire([$item], $soon) ? new StoredItem($item->id, $item->fingerprint, $soon) : $item;
    }, $items);
  }

  /**
   * Queues an item that consumers get after free(), or after so many seconds.
   */
  public function createHeld(mixed $data, string $holder, int $seconds): mixed {
    // The module's own code, but it lists the item among the claimed ones.
    $queue = clone $this->queue;
    $list = new \ReflectionProperty($queue, 'availableListKey');
    $list->setValue($queue, $this->key('claimed'));
    $id = $queue->createItem($data);
    if ($id) {
      $this->run('hold', (string) $id, "held by $holder", $seconds);
    }
    return $id;
  }

  /**
   * Makes a holder's items ready, or only its first, and says how many.
   */
  public function free(string $holder, bool $onlyFirst = FALSE): int {
    return $this->run('unhold', "held by $holder", (int) $onlyFirst);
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
    return Expire::ASIDE_32_BIT - Expire::ASIDE_SLACK;
  }

  /**
   * Changes those of some items whose leases are as they were found.
   *
   * @phpstan-param list<\Drupal\drucron\Queue\StoredItem> $items
   */
  private function change(array $items, int|string $change, int $expire = 0): int {
    return array_sum(array_map(fn (StoredItem $item): int => $this->run('change', $item->id, max($item->expire - $this->time->getCurrentTime(), 0), $change, $item->expire, $expire), $items));
  }

  /**
   * Runs a script on the queue's keys.
   */
  private function run(string $script, int|string ...$arguments): mixed {
    $keys = [$this->key('avail'), $this->key('claimed'), $this->hash, $this->leasePrefix];
    return RedisClient::run($this->client, $script, $keys, ...$arguments);
  }

  /**
   * The key of one of the queue's lists.
   */
  private function key(string $list): string {
    return substr($this->hash, 0, -strlen('items')) . $list;
  }

  /**
   * When an item's lease ends, or 0 if it has none.
   */
  private function expire(string $id): int {
    // Exact, so that no stall makes a process take its own lease for another's.
    if (preg_match('/^drucron (\d+)$/D', (string) $this->client->get($this->leasePrefix . $id), $match)) {
      return (int) $match[1];
    }
    $left = (int) $this->client->ttl($this->leasePrefix . $id);
    return $left < 0 ? 0 : $this->time->getCurrentTime() + $left;
  }

}
