<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\BackendTestCase;

/**
 * The guarantees with the queues and the lock in Redis.
 */
final class RedisQueueTest extends BackendTestCase {

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->useRedis();
  }

  /**
   * {@inheritdoc}
   */
  protected function startIdsAnew(): void {
    $this->site->evaluate('Drupal::queue($args[0])->deleteQueue()', self::QUEUE);
  }

}
