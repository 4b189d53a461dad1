<?php

declare(strict_types=1);

namespace Drupal\drucron_platform_test;

use Drupal\Core\Queue\ReliableQueueInterface;

/**
 * A queue with the habits of the Redis module's, and its names for its keys.
 *
 * It cannot delay, calls an id "qid", starts its ids anew when it is deleted,
 * releases to the back, and leaves each lease to expire.
 */
final class RedisQueue implements ReliableQueueInterface {

  /**
   * Frees the items whose lease is over, and claims the next.
   */
  private const CLAIM = "
    for _, id in ipairs(redis.call('lrange', KEYS[2], 0, -1)) do
      if redis.call('exists', ARGV[1] .. id) == 0 then
        redis.call('lrem', KEYS[2], 0, id)
        redis.call('lpush', KEYS[1], id)
      end
    end
    local id = redis.call('rpoplpush', KEYS[1], KEYS[2])
    if not id then return false end
    redis.call('setex', ARGV[1] .. id, ARGV[2], '1')
    return redis.call('hget', KEYS[3], id)";

  /**
   * The list of the items that are ready.
   */
  protected string $availableListKey;

  /**
   * The hash of the items.
   */
  protected string $availableItems;

  /**
   * The start of each lease's key.
   */
  protected string $leasedKeyPrefix;

  public function __construct(protected readonly \Redis $client, private readonly string $name) {
    $this->availableListKey = "$name:avail";
    $this->availableItems = "$name:items";
    $this->leasedKeyPrefix = "$name:lease:";
  }

  /**
   * {@inheritdoc}
   */
  public function createItem($data) {
    $id = $this->client->incr("$this->name:counter");
    $record = serialize((object) ['data' => $data, 'qid' => $id, 'timestamp' => time()]);
    $this->client->multi()->hSet($this->availableItems, (string) $id, $record)->lPush($this->availableListKey, $id)->exec();
    return $id;
  }

  /**
   * {@inheritdoc}
   */
  public function numberOfItems() {
    return $this->client->lLen($this->availableListKey) + $this->client->lLen("$this->name:claimed");
  }

  /**
   * {@inheritdoc}
   */
  public function claimItem($lease_time = 30) {
    $keys = [$this->availableListKey, "$this->name:claimed", $this->availableItems];
    $record = $this->client->eval(self::CLAIM, [...$keys, $this->leasedKeyPrefix, $lease_time], 3);
    return $record ? unserialize($record, ['allowed_classes' => [\stdClass::class]]) : FALSE;
  }

  /**
   * {@inheritdoc}
   */
  public function deleteItem($item) {
    $this->client->multi()->lRem("$this->name:claimed", $item->qid, 0)->hDel($this->availableItems, (string) $item->qid)->exec();
  }

  /**
   * {@inheritdoc}
   */
  public function releaseItem($item) {
    $this->client->multi()->lRem("$this->name:claimed", $item->qid, 0)->lPush($this->availableListKey, $item->qid)->exec();
  }

  /**
   * {@inheritdoc}
   */
  public function createQueue() {}

  /**
   * {@inheritdoc}
   */
  public function deleteQueue() {
    $this->client->del(['none', ...$this->client->keys("$this->name:*")]);
  }

}
