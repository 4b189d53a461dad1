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
   * Tests that a day's lease ends also if it reached Redis late.
   */
  public function testLateLease(): void {
    $this->createItems([['id' => 'bad', 'do' => ['wait go', 'throw']]]);
    $cron = $this->site->startCron();
    $this->awaitStart('bad');
    $this->redis->expire($lease = self::QUEUE . ':lease:1', $this->redis->ttl($lease) + 10);
    $this->stage->cue('go');
    $cron->succeed();
    $this->assertLessThanOrEqual(15, $this->redis->ttl($lease));
  }

  /**
   * Tests that an item waits for its transaction, and no other item does.
   */
  public function testItemWaitsForCommit(): void {
    $save = $this->site->startCode('
      $queue = Drupal::queue($args[0]);
      $transaction = Drupal::database()->startTransaction();
      $ids = [$queue->createItem("first"), $queue->createItem("second")];
      for (($stage = Drupal\drucron_test\Stage::current())->cue("queued"); !$stage->isCued("commit"); usleep(5000));
      unset($transaction);
      return [$ids, $queue->numberOfItems(), $queue instanceof Drupal\Core\Queue\ReliableQueueInterface]', self::QUEUE);
    Wait::until(fn () => $this->stage->isCued('queued'));
    $this->createItems(['outside']);
    $this->assertTrue($this->site->cron());
    $this->assertSame(['outside'], $this->stage->started('queue:'));
    // If that process dies, the Redis module frees them by itself.
    $this->assertEqualsWithDelta(870, $this->redis->ttl(self::QUEUE . ':lease:1'), 30);

    $this->stage->cue('commit');
    $this->assertSame('[[1,2],2,true]', $save->succeed());
    $this->assertTrue($this->site->cron());
    $this->assertSame(['outside', 'first', 'second'], $this->stage->started('queue:'));
  }

  /**
   * Tests that only a hook's own items wait for it, however it ends.
   */
  public function testItemsOfHook(): void {
    $add = 'php $queue = Drupal::queue("drucron_test:a"); $queue->createItem("%s"); return $queue->numberOfItems()';
    $own = 'php $queue = Drupal::queue("drucron_test:b"); $queue->createItem("own"); $queue->deleteItem($queue->claimItem())';
    $this->stage->setHook(self::HOOK, [$own, sprintf($add, 'of hook'), 'wait go']);
    $this->stage->setHook(self::LATE, [sprintf($add, 'of killed hook'), 'kill']);
    $this->command('work');
    Wait::until($this->stage->notes(...), 'the hook to queue');
    $this->createItems(['of visitor']);
    $this->awaitEnd('of visitor');
    $this->assertSame(['of visitor'], $this->stage->started('queue:'));
    $this->stage->cue('go');
    $this->awaitEnd('of hook', 'of killed hook');
  }

  /**
   * {@inheritdoc}
   */
  protected function startIdsAnew(): void {
    $this->site->evaluate('Drupal::queue($args[0])->deleteQueue()', self::QUEUE);
  }

}
