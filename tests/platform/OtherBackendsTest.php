<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\PlatformTestCase;

/**
 * Queues and locks that other modules provide are used through their methods.
 */
final class OtherBackendsTest extends PlatformTestCase {

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->site->install('drucron_platform_test');
  }

  /**
   * Tests a subclass of the database queue.
   */
  public function testSubclass(): void {
    $this->site->addSettings('$settings["queue_default"] = "queue.platform_newest_first"');
    $this->createItems(['oldest', ['id' => 'failing', 'do' => 'throw'], 'newest']);
    $this->assertTrue($this->site->cron());
    $this->assertSame(['newest', 'failing', 'oldest'], $this->stage->started('queue:'));
    $this->assertSame(['failing'], array_keys($this->site->items('a')));
    $this->assertSame('portable', $this->lastStore());
  }

  /**
   * Tests each outcome of an item in Redis.
   */
  public function testRedisQueue(): void {
    $redis = $this->useRedis();
    $this->createItems([
      'first',
      ['id' => 'failing', 'do' => 'throw'],
      ['id' => 'again', 'do' => 'requeue', 'times' => 1],
      ['id' => 'later', 'do' => 'delay 600'],
      'last',
    ]);
    $this->assertTrue($this->site->cron());
    $this->assertSame(['first', 'failing', 'again', 'later', 'last', 'again'], $this->stage->started('queue:'));
    $this->assertEqualsCanonicalizing(['2', '4'], $redis->hKeys(self::QUEUE . ':items'));
    $this->assertCount(2, $redis->keys(self::QUEUE . ':lease:*'), 'A finished item leaves no key behind.');
    $this->assertSame('portable', $this->lastStore());
  }

  /**
   * Tests that drucron and other users of the Redis lock exclude each other.
   */
  public function testRedisLock(): void {
    $redis = $this->useRedis();
    $this->createItems([['id' => 'held', 'do' => 'wait go']]);
    $redis->set('lock:cron', 'stock cron');
    $this->assertFalse($this->site->cron());
    $this->assertSame([], $this->stage->started());

    $redis->del('lock:cron');
    $run = $this->site->startCron();
    $this->awaitStart('held');
    $this->assertFalse($this->site->evaluate('return Drupal::lock()->acquire("cron")'));
    $this->assertFalse($this->site->cron());
    $this->stage->cue('go');
    $this->assertSame('true', $run->succeed());
    $this->assertSame(0, $redis->exists('lock:cron'));
  }

  /**
   * Tests that exit() frees the Redis lock and loses no item.
   */
  public function testRedisAfterExit(): void {
    $redis = $this->useRedis();
    $this->createItems([['id' => 'exits', 'do' => 'exit 7', 'times' => 1], 'after']);
    $this->assertSame(7, $this->site->startCron()->wait());
    $this->assertSame(0, $redis->exists('lock:cron'));
    $this->awaitEmptyQueue();
    $this->assertEqualsCanonicalizing(['exits', 'after'], $this->stage->ended('queue:'));
  }

  /**
   * Tests that the next run frees a killed one's locks, and no others.
   */
  public function testRedisLockAfterKill(): void {
    $redis = $this->useRedis();
    $redis->set('lock:other', 'a request');
    $this->createItems([self::killedWithLock(), 'after']);
    $this->assertSame(128 + SIGKILL, $this->site->startCron()->wait());
    $this->assertEnds(0, 'The cron lock is free.', $this->command('unlock'));
    $this->assertEnds(0, 'free', $status = $this->command('status'));
    $this->assertStringNotContainsString('outside drucron', $status->output());
    $this->assertTrue($this->site->cron());
    $this->assertEqualsCanonicalizing(['killed', 'after'], $this->stage->ended('queue:'));
    $this->assertSame(['lock:other'], $redis->keys('lock:*'));

    // A later holder is not taken for the dead one.
    $redis->set('lock:cron', 'stock cron');
    $this->assertFalse($this->site->cron());
  }

  /**
   * Tests that stock cron stays out until the last drucron process has left.
   */
  public function testRedisLockIsShared(): void {
    $redis = $this->useRedis();
    $this->stage->setHook(self::HOOK, 'wait first');
    $this->assertCronLockIsShared();
    $this->assertSame([], $redis->keys('lock:*'));
  }

  /**
   * Tests that an item is given back by a later run if Redis was away.
   */
  public function testRedisAwayAtTheEndOfAnItem(): void {
    $redis = $this->useRedis();
    $this->site->addSettings('array_pop($settings["container_yamls"])');
    $cut = 'php Drupal::service("drucron_platform_test.redis")->rawCommand("ACL", "SETUSER", "default", "-hget")';
    $this->createItems([['id' => 'cut', 'do' => $cut, 'times' => 1]]);
    try {
      $this->assertTrue($this->site->cron());
      $this->assertTrue($this->site->cron());
    }
    finally {
      $redis->rawCommand('ACL', 'SETUSER', 'default', '+hget');
    }
    $this->assertSame(['cut'], $this->stage->started('queue:'));
    $this->assertTrue($this->site->cron());
    $this->assertSame(0, $this->countItems());
    $this->assertSame([], $this->site->sql('SELECT id FROM drucron_owner'));
  }

}
