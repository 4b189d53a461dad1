<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drucron\Runner;
use Drupal\Core\Database\Connection;
use Drupal\Core\Queue\DatabaseQueue as CoreDatabaseQueue;

/**
 * Core's queue, which first settles any batch that this process has of it.
 *
 * So a worker that uses its own queue sees what core would show it. The short
 * name is core's because Queue UI picks its inspector by that.
 */
final class DatabaseQueue extends CoreDatabaseQueue {

  /**
   * The expire value of an item that is set aside: the end of the year 9999.
   */
  public const ASIDE = 253402300799;

  /**
   * Whether the items are on the given connection.
   */
  public function isOn(Connection $connection): bool {
    return $this->connection === $connection;
  }

  /**
   * {@inheritdoc}
   */
  public function numberOfItems(): int {
    $deleted = $this->settle();
    $count = parent::numberOfItems();
    // A transaction's snapshot can be older than the deletes.
    if ($deleted && $this->connection->inTransaction()) {
      $count -= (int) $this->connection->query('SELECT COUNT(*) FROM {queue} WHERE [item_id] IN (:ids[])', [':ids[]' => $deleted])->fetchField();
    }
    return $count;
  }

  /**
   * {@inheritdoc}
   */
  public function claimItem($lease_time = 30) {
    $this->settle();
    return parent::claimItem($lease_time);
  }

  /**
   * {@inheritdoc}
   */
  public function releaseItem($item): bool {
    $this->settle();
    return parent::releaseItem($item);
  }

  /**
   * {@inheritdoc}
   */
  public function delayItem($item, int $delay): bool {
    $this->settle();
    return parent::delayItem($item, $delay);
  }

  /**
   * {@inheritdoc}
   */
  public function deleteItem($item): void {
    $this->settle();
    parent::deleteItem($item);
  }

  /**
   * {@inheritdoc}
   */
  public function deleteQueue(): void {
    $this->settle();
    parent::deleteQueue();
  }

  /**
   * Commits finished items, and gives back those that have not started.
   *
   * @return list<int>
   *   The ids of the batch's deleted items.
   */
  private function settle(): array {
    return extension_loaded('drucron') ? Runner::settle((string) $this->name) : [];
  }

}
