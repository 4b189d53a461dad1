<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Queue\QueueFactory;

/**
 * Reaches items by their ids, on the backends where that can be done.
 */
final class ItemAccess {

  /**
   * The seconds that can pass between noting a long lease and setting it.
   */
  private const SLACK = 300;

  public function __construct(
    private readonly QueueFactory $queues,
    private readonly TimeInterface $time,
  ) {}

  /**
   * The items of a queue, or NULL where only Drupal's API reaches them.
   */
  public function of(string $name): ?ItemsByIdInterface {
    $queue = $this->queues->get($name);
    $table = QueueTable::of($queue);
    return $table === NULL ? RedisItems::of($queue, $this->time) : new TableItems($table, $name);
  }

  /**
   * Ends the long lease under which a process has left an item.
   *
   * @param string $name
   *   The queue.
   * @param \Drupal\drucron\Queue\StoredItem $left
   *   The item, as the process had it.
   * @param bool $setAside
   *   Whether to set it aside, and not to make it ready.
   */
  public function giveBack(string $name, StoredItem $left, bool $setAside = FALSE): void {
    $items = $this->of($name);
    $item = $items?->find([$left->id])[$left->id] ?? NULL;
    if ($item?->fingerprint === $left->fingerprint && abs($item->expire - $left->expire) <= self::SLACK) {
      $items->setExpire($item, $setAside ? $items->asideExpire() : 0);
    }
  }

}
