<?php

declare(strict_types=1);

namespace Drupal\drucron_platform_test;

use Drupal\Core\Database\Connection;
use Drupal\Core\Queue\QueueFactoryInterface;

/**
 * Makes queues of a class that takes a name and the database.
 */
final class ClassQueueFactory implements QueueFactoryInterface {

  public function __construct(private readonly Connection $connection, private readonly string $class) {}

  /**
   * {@inheritdoc}
   */
  public function get($name) {
    return new ($this->class)($name, $this->connection);
  }

}
