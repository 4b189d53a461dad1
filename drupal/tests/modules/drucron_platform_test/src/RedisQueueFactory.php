<?php

declare(strict_types=1);

namespace Drupal\drucron_platform_test;

use Drupal\Core\Queue\QueueFactoryInterface;

/**
 * Makes queues in the test's Redis server.
 */
final class RedisQueueFactory implements QueueFactoryInterface {

  public function __construct(private readonly \Redis $redis) {}

  /**
   * Connects to the server that the suite has started.
   */
  public static function connect(): \Redis {
    $redis = new \Redis();
    $redis->connect(getenv('DRUCRON_TEST_REDIS'));
    return $redis;
  }

  /**
   * {@inheritdoc}
   */
  public function get($name) {
    return new RedisQueue($this->redis, $name);
  }

}
