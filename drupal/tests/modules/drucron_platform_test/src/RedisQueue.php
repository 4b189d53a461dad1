<?php

declare(strict_types=1);

namespace Drupal\drucron_platform_test;

use Drupal\Core\Queue\ReliableQueueInterface;

/**
 * A queue of Redis lists that cannot delay, and calls an item's id "qid".
 */
final class RedisQueue implements ReliableQueueInterface {

  public function __construct(private readonly \Redis $redis, private readonly string $name) {}

  /**
   * {@inheritdoc}
   */
  public function createItem($data) {
    $id = $this->redis->incr("$this->name:counter");
    $this->redis->multi()->hSet("$this->name:items", (string) $id, json_encode($data))->lPush("$this->name:free", $id)->exec();
    return $id;
  }

  /**
   * {@inheritdoc}
   */
  public function numberOfItems() {
    return $this->redis->hLen("$this->name:items");
  }

  /**
   * {@inheritdoc}
   */
  public function claimItem($lease_time = 3600) {
    foreach ($this->redis->lRange("$this->name:claimed", 0, -1) as $id) {
      if (!$this->redis->exists("$this->name:lease:$id")) {
        $this->releaseItem((object) ['qid' => $id]);
      }
    }
    $id = $this->redis->rpoplpush("$this->name:free", "$this->name:claimed");
    if ($id === FALSE) {
      return FALSE;
    }
    $this->redis->setex("$this->name:lease:$id", $lease_time, '1');
    return (object) ['qid' => $id, 'data' => json_decode($this->redis->hGet("$this->name:items", $id), TRUE)];
  }

  /**
   * {@inheritdoc}
   */
  public function deleteItem($item) {
    $this->redis->multi()->lRem("$this->name:claimed", $item->qid, 0)->hDel("$this->name:items", $item->qid)->exec();
  }

  /**
   * {@inheritdoc}
   */
  public function releaseItem($item) {
    $this->redis->multi()->lRem("$this->name:claimed", $item->qid, 0)->rPush("$this->name:free", $item->qid)->exec();
    return TRUE;
  }

  /**
   * {@inheritdoc}
   */
  public function createQueue() {}

  /**
   * {@inheritdoc}
   */
  public function deleteQueue() {
    $this->redis->del(["$this->name:items", "$this->name:free", "$this->name:claimed"]);
  }

}
