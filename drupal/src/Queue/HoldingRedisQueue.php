<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Database\Database;
use Drupal\Core\Queue\QueueInterface;
use Drupal\Core\Queue\ReliableQueueInterface;
use Drupal\drucron\Job\Job;

/**
 * A queue of the Redis module, whose new items wait for their hook or commit.
 *
 * An item is in Redis at once, under a lease. So no death loses it, and the
 * module frees it by itself in the end.
 */
class HoldingRedisQueue implements QueueInterface {

  /**
   * The holder of the items that this object queues inside a transaction.
   */
  private readonly string $transaction;

  /**
   * Whether it has any.
   */
  private bool $awaitsCommit = FALSE;

  final public function __construct(
    private readonly QueueInterface $queue,
    private readonly RedisItems $items,
    private readonly string $name,
  ) {
    $this->transaction = bin2hex(random_bytes(8));
  }

  /**
   * Such a queue in this class, and any other as it is.
   */
  public static function wrap(QueueInterface $queue, string $name): QueueInterface {
    // A subclass that can do more must not be hidden.
    $interfaces = [QueueInterface::class, ReliableQueueInterface::class];
    $fits = property_exists($queue, 'availableListKey') && !array_diff(class_implements($queue), $interfaces);
    // phpcs:ignore DrupalPractice.Objects.GlobalDrupal
    $items = $fits ? RedisItems::of($queue, \Drupal::time()) : NULL;
    $class = $queue instanceof ReliableQueueInterface ? ReliableHoldingRedisQueue::class : self::class;
    return $items === NULL ? $queue : new $class($queue, $items, $name);
  }

  /**
   * The backend's own object.
   */
  public static function unwrap(QueueInterface $queue): QueueInterface {
    return $queue instanceof self ? $queue->queue : $queue;
  }

  /**
   * {@inheritdoc}
   */
  public function createItem($data) {
    Repeats::noteCreated($this->name, $data);
    $holder = HeldItems::hook();
    if ($holder !== NULL) {
      HeldItems::noteLeased($this->name, $this);
    }
    $holder ??= $this->openTransaction();
    return $holder === NULL ? $this->queue->createItem($data) : $this->items->createHeld($data, $holder, HeldItems::lifetime());
  }

  /**
   * {@inheritdoc}
   */
  public function claimItem($lease_time = 30) {
    // Whoever holds items may claim them.
    $holder = HeldItems::hook() ?? ($this->awaitsCommit ? $this->transaction : NULL);
    return $this->queue->claimItem($lease_time) ?: ($holder !== NULL && $this->items->free($holder, TRUE) ? $this->queue->claimItem($lease_time) : FALSE);
  }

  /**
   * Makes the items of a hook or a transaction ready.
   */
  public function free(string $holder): void {
    if ($this->items->free($holder) > 0) {
      Wake::supervisor(Database::getConnection('default', 'default'), Job::QUEUE_PREFIX . $this->name);
    }
  }

  /**
   * {@inheritdoc}
   */
  public function numberOfItems() {
    return $this->queue->numberOfItems();
  }

  /**
   * {@inheritdoc}
   */
  public function deleteItem($item): void {
    $this->queue->deleteItem($item);
  }

  /**
   * {@inheritdoc}
   */
  public function releaseItem($item) {
    return $this->queue->releaseItem($item);
  }

  /**
   * {@inheritdoc}
   */
  public function createQueue(): void {
    $this->queue->createQueue();
  }

  /**
   * {@inheritdoc}
   */
  public function deleteQueue(): void {
    $this->queue->deleteQueue();
  }

  /**
   * Passes on the methods that a subclass has added.
   *
   * @phpstan-param array<mixed> $arguments
   */
  public function __call(string $method, array $arguments): mixed {
    return $this->queue->$method(...$arguments);
  }

  /**
   * The holder for the site's open transaction, or NULL if there is none.
   */
  private function openTransaction(): ?string {
    $database = Database::getConnection('default', 'default');
    if (!$database->inTransaction()) {
      return NULL;
    }
    $this->awaitsCommit = TRUE;
    // After a rollback too: without drucron, the item would stay queued.
    $database->transactionManager()->addPostTransactionCallback(function (): void {
      try {
        $this->awaitsCommit && $this->free($this->transaction);
      }
      catch (\Exception) {
        // The save has succeeded, and the leases end by themselves.
      }
      $this->awaitsCommit = FALSE;
    });
    return $this->transaction;
  }

}
