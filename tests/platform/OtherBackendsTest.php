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
    $this->assertSame(['first', 'failing', 'again', 'again', 'later', 'last'], $this->stage->started('queue:'));
    $this->assertEqualsCanonicalizing(['2', '4'], $redis->hKeys(self::QUEUE . ':items'));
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
   * Moves the site's queues and locks to an empty Redis.
   */
  private function useRedis(): \Redis {
    $this->site->addSettings('
      $settings["queue_default"] = "queue.platform_redis";
      $settings["container_yamls"][] = "modules/contrib/drucron/tests/modules/drucron_platform_test/redis-lock.services.yml"');
    $redis = new \Redis();
    $redis->connect(getenv('DRUCRON_TEST_REDIS'));
    $redis->flushAll();
    return $redis;
  }

}
