<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue_test;

use Drupal\Core\Queue\Memory;
use Drupal\Core\Queue\QueueFactoryInterface;

/**
 * A backend that is not in the database.
 */
final class MemoryQueueFactory implements QueueFactoryInterface {

  /**
   * {@inheritdoc}
   */
  public function get($name): Memory {
    return new Memory($name);
  }

}
