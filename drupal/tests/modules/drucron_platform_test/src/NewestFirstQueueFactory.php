<?php

declare(strict_types=1);

namespace Drupal\drucron_platform_test;

use Drupal\Core\Queue\QueueDatabaseFactory;

/**
 * Makes queues that give out their newest item first.
 */
final class NewestFirstQueueFactory extends QueueDatabaseFactory {

  /**
   * {@inheritdoc}
   */
  public function get($name) {
    return new NewestFirstQueue($name, $this->connection);
  }

}
