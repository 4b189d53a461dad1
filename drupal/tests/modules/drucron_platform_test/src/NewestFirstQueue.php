<?php

declare(strict_types=1);

namespace Drupal\drucron_platform_test;

use Drupal\Core\Queue\DatabaseQueue;

/**
 * A subclass of core's queue, whose order shows that its methods were used.
 */
final class NewestFirstQueue extends DatabaseQueue {

  /**
   * {@inheritdoc}
   */
  public function claimItem($lease_time = 30) {
    $item = $this->connection->queryRange('SELECT * FROM {queue} WHERE [name] = ? AND [expire] = 0 ORDER BY [item_id] DESC', 0, 1, [$this->name])->fetchObject();
    if ($item) {
      $this->delayItem($item, $lease_time);
      // phpcs:ignore DrupalPractice.FunctionCalls.InsecureUnserialize
      $item->data = unserialize($item->data);
    }
    return $item;
  }

}
