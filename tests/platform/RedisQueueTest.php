<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\BackendTestCase;

/**
 * The guarantees with the queues and the lock in Redis.
 */
final class RedisQueueTest extends BackendTestCase {

  /**
   * The test's own connection to Redis.
   */
  private \Redis $redis;

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->redis = $this->useRedis();
  }

  /**
   * Tests that a retry which ends halfway leaves no item hidden for good.
   */
  public function testRetryEndsHalfway(): void {
    $this->site->configure(jobs: [self::A => ['max_attempts' => 1]]);
    $this->createItems([['id' => 'bad', 'do' => 'throw']]);
    $this->assertTrue($this->site->cron());
    [$lease] = $this->redis->keys('*lease*');
    $this->assertGreaterThan(86400, $this->redis->ttl($lease));

    // The release fails, after the item's record has been deleted.
    $this->redis->acl('SETUSER', 'default', '-multi');
    try {
      $this->assertNotSame(0, $this->command('retry', self::QUEUE)->wait());
    }
    finally {
      $this->redis->acl('SETUSER', 'default', '+multi');
    }
    $this->assertSame([], $this->site->sql('SELECT item FROM drucron_failure'));
    $this->assertLessThanOrEqual(60, $this->redis->ttl($lease));
    $this->assertSame(1, $this->countItems());
  }

  /**
   * {@inheritdoc}
   */
  protected function startIdsAnew(): void {
    $this->site->evaluate('Drupal::queue($args[0])->deleteQueue()', self::QUEUE);
  }

}
