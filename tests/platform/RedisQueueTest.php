<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\BackendTestCase;
use Drucron\Tests\System\Support\Wait;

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
    $this->redis->acl('SETUSER', 'default', '-lrem');
    try {
      $this->assertNotSame(0, $this->command('retry', self::QUEUE)->wait());
    }
    finally {
      $this->redis->acl('SETUSER', 'default', '+lrem');
    }
    $this->assertSame([], $this->site->sql('SELECT item FROM drucron_failure'));
    $this->assertLessThanOrEqual(60, $this->redis->ttl($lease));
    $this->assertSame(1, $this->countItems());
  }

  /**
   * Tests that a discard which dies halfway leaves its item listed.
   */
  public function testDiscardDiesHalfway(): void {
    $this->site->configure(jobs: [self::A => ['max_attempts' => 1]]);
    $this->createItems([['id' => 'bad', 'do' => 'throw']]);
    $this->assertTrue($this->site->cron());

    $this->redis->rawCommand('CLIENT', 'PAUSE', '60000', 'WRITE');
    try {
      $discard = $this->command('discard', self::QUEUE, '--yes');
      Wait::until(fn () => $this->redis->info('clients')['blocked_clients'] > 0, 'the discard to reach Redis');
      $discard->kill();
      Wait::until(fn () => (int) $this->redis->info('clients')['blocked_clients'] === 0);
    }
    finally {
      $this->redis->rawCommand('CLIENT', 'UNPAUSE');
    }
    $this->assertEnds(0, 'Discarded 1 item.', $this->command('discard', self::QUEUE, '--yes'));
    $this->assertSame([self::QUEUE . ':counter'], $this->redis->keys('*'));
  }

  /**
   * {@inheritdoc}
   */
  protected function startIdsAnew(): void {
    $this->site->evaluate('Drupal::queue($args[0])->deleteQueue()', self::QUEUE);
  }

}
