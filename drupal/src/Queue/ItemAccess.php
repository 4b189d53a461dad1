<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\Queue\QueueFactory;
use Drupal\Core\Queue\QueueInterface;
use Drupal\drucron\Database\Sessions;
use Drupal\drucron\Job\Job;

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
    $queue = HoldingRedisQueue::unwrap($this->queues->get($name));
    $table = QueueTable::of($queue);
    return $table === NULL ? RedisItems::of($queue, $this->time) : new TableItems($table, $name);
  }

  /**
   * How many items wait for a worker. Some backends count all that they have.
   */
  public function countReady(string $name): int {
    // A subclass may keep its items somewhere else than in its table.
    $all = (int) $this->queues->get($name)->numberOfItems();
    $items = $all > 0 ? $this->of($name) : NULL;
    return $items === NULL || ($items instanceof TableItems && $items->extent()[0] === 0) ? $all : $items->countReady($this->time->getCurrentTime());
  }

  /**
   * Why the queue object rules out the native store, or NULL.
   */
  public function whyPortable(QueueInterface $queue): ?string {
    return match (TRUE) {
      !$queue instanceof DatabaseQueue => 'The queue is a ' . HoldingRedisQueue::unwrap($queue)::class . '.',
      !$queue->isOn($this->database) => "The queue is not on the site's default database connection.",
      default => NULL,
    };
  }

  /**
   * Without the extension: ends the long leases that some owner rows name.
   *
   * @phpstan-param \Closure(\stdClass): bool $isMeant
   *
   * @return list<string>
   *   The queues whose backends were out of reach.
   */
  public function endLongLeases(\Closure $isMeant, int $until): array {
    $unreached = [];
    $owners = $this->database->query('SELECT * FROM {drucron_owner} WHERE [held_until] > :now', [':now' => $this->time->getCurrentTime()])->fetchAll();
    foreach (array_filter($owners, $isMeant) as $owner) {
      try {
        $this->giveBack(Job::nameOf($owner->job), new StoredItem($owner->announced ?? $owner->item, $owner->fingerprint, (int) $owner->held_until), $until);
      }
      catch (\Exception) {
        $unreached[] = Job::nameOf($owner->job);
      }
    }
    return array_values(array_unique($unreached));
  }

  /**
   * The same for the processes that have shown no life for lock_timeout.
   */
  public function endAbandonedLeases(): void {
    $since = ($this->time->getCurrentTime() - HeldItems::lifetime()) * 1000;
    $this->endLongLeases(fn (\stdClass $owner): bool => $owner->beat <= $since && !Sessions::exists($this->database, (string) $owner->lock_id), 0);
  }

  /**
   * Ends the long lease under which a process has left an item.
   *
   * It is ready from a Unix time, or with 0 now. NULL sets it aside.
   */
  public function giveBack(string $name, StoredItem $left, ?int $until = 0): void {
    $items = $this->of($name);
    $find = function () use ($items, $left): ?StoredItem {
      $item = $items?->find([$left->id])[$left->id] ?? NULL;
      return $item?->fingerprint === $left->fingerprint ? $item : NULL;
    };
    $item = $find();
    // The statement that makes the lease long can outlive its process, as when
    // it waits for a lock. It misses a row that has changed.
    if ($items instanceof TableItems && $item?->expire > 1 && $item->expire < $left->expire - self::SLACK) {
      $item = $items->setExpire([$item], $item->expire - 1) > 0 ? NULL : $find();
    }
    if ($items !== NULL && $item !== NULL && abs($item->expire - $left->expire) <= self::SLACK) {
      $items->setExpire([$item], $until ?? Expire::asideIn($items));
      // In a table it has kept its place.
      if ($until === 0 && $items instanceof RedisItems) {
        $items->moveToFront($item->id);
      }
    }
  }

}
