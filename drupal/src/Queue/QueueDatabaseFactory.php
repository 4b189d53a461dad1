<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Queue\QueueDatabaseFactory as CoreQueueFactory;

/**
 * Hands out database queues that know about batches.
 */
final class QueueDatabaseFactory extends CoreQueueFactory {

  /**
   * {@inheritdoc}
   *
   * @phpstan-param string $name
   */
  public function get($name): DatabaseQueue {
    return new DatabaseQueue($name, $this->connection);
  }

}
