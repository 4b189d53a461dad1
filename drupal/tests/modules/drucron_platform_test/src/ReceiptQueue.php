<?php

declare(strict_types=1);

namespace Drupal\drucron_platform_test;

use Drupal\Core\Database\Connection;
use Drupal\Core\Queue\ReliableQueueInterface;

/**
 * A queue like a message broker's: an id is good for one delivery, or absent.
 */
final class ReceiptQueue implements ReliableQueueInterface {

  /**
   * Where the items are, which drucron has no way to know.
   */
  private readonly OwnTableQueue $store;

  public function __construct(string $name, Connection $connection) {
    $this->store = new OwnTableQueue($name, $connection);
  }

  /**
   * {@inheritdoc}
   */
  public function createItem($data) {
    return (bool) $this->store->createItem($data);
  }

  /**
   * {@inheritdoc}
   */
  public function numberOfItems() {
    return $this->store->numberOfItems();
  }

  /**
   * {@inheritdoc}
   */
  public function claimItem($lease_time = 30) {
    static $deliveries = 0;
    $this->store->garbageCollection();
    $item = $this->store->claimItem($lease_time);
    $id = $deliveries++ % 2 ? [] : ['item_id' => $deliveries];
    return $item ? (object) (['data' => $item->data, 'receipt' => $item->item_id] + $id) : FALSE;
  }

  /**
   * {@inheritdoc}
   */
  public function deleteItem($item) {
    $this->store->deleteItem((object) ['item_id' => $item->receipt]);
  }

  /**
   * {@inheritdoc}
   */
  public function releaseItem($item) {
    return $this->store->releaseItem((object) ['item_id' => $item->receipt]);
  }

  /**
   * {@inheritdoc}
   */
  public function createQueue() {}

  /**
   * {@inheritdoc}
   */
  public function deleteQueue() {
    $this->store->deleteQueue();
  }

}
