<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\Queue\QueueFactory;
use Drupal\Core\Queue\QueueInterface;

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
    private readonly Connection $database,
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
   * Why the queue object rules out the native store, or NULL.
   */
  public function whyPortable(QueueInterface $queue): ?string {
    return match (TRUE) {
      !$queue instanceof DatabaseQueue => 'The queue is a ' . $queue::class . '.',
      !$queue->isOn($this->database) => "The queue is not on the site's default database connection.",
      default => NULL,
    };
  }

  /**
   * Ends the long lease under which a process has left an item.
   *
   * @param string $name
   *   The queue.
   * @param \Drupal\drucron\Queue\StoredItem $left
   *   The item, as the process had it.
   * @param int|null $until
   *   The Unix time from which it is ready, 0 for now, or NULL to set it aside.
   */
  public function giveBack(string $name, StoredItem $left, ?int $until = 0): void {
    $items = $this->of($name);
    $item = $items?->find([$left->id])[$left->id] ?? NULL;
    if ($item?->fingerprint === $left->fingerprint && abs($item->expire - $left->expire) <= self::SLACK) {
      $items->setExpire($item, $until ?? $items->asideExpire());
    }
  }

}
