<?php

declare(strict_types=1);

namespace Drupal\drucron_test;

use Drupal\Core\Queue\QueueDatabaseFactory;

/**
 * The service "queue.drucron_test", for the setting "queue_service_NAME".
 */
final class OtherQueueFactory extends QueueDatabaseFactory {

  /**
   * {@inheritdoc}
   */
  public function get($name): OtherQueue {
    return new OtherQueue($name, $this->connection);
  }

}
