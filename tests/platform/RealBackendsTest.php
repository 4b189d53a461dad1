<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\PlatformTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * The Redis module and Queue Unique themselves.
 */
final class RealBackendsTest extends PlatformTestCase {

  private const KEYS = 'drupal:queue:' . self::QUEUE;

  /**
   * Tests that no two get one item, beside a consumer that uses the module.
   */
  public function testRedisConsumers(): void {
    $redis = $this->useRedisModule();
    $this->site->configure(jobs: [self::A => ['concurrency' => 4]]);
    $this->createItems($ids = array_map(fn ($n) => "x$n", range(1, 1500)));
    // Between the two steps of the module's claim, in another process.
    $this->assertSame('1', $redis->rPopLPush(self::KEYS . ':avail', self::KEYS . ':claimed'));
    $this->assertSame(['x2'], $this->site->evaluate('
      $items = Drupal::service(Drupal\drucron\Queue\ItemAccess::class)->of($args[0]);
      $item = $items->claimUnread(time() + 60);
      Drupal::service("redis.factory")->getClient()->setex($args[1] . ":lease:1", 600, "1");
      $items->setExpire([$item], 0);
      return [$items->read($item->id)]', self::QUEUE, self::KEYS));

    $drains = array_map(fn () => $this->command('drain', self::QUEUE), range(1, 4));
    array_map(fn ($drain) => $drain->wait(), $drains);
    $started = $this->stage->started('queue:');
    sort($started, SORT_NATURAL);
    $this->assertSame(array_slice($ids, 1), $started);
    $this->assertSame(['1'], $redis->lRange(self::KEYS . ':claimed', 0, -1));

    $redis->del(self::KEYS . ':lease:1');
    $this->assertTrue($this->site->cron());
    $this->assertSame([self::KEYS . ':counter'], $redis->keys(self::KEYS . '*'));
  }

  /**
   * Tests that the module's own claim gets an item only after its transaction.
   */
  public function testRedisItemWaitsForCommit(): void {
    $this->useRedisModule();
    $this->site->addSettings('$settings["queue_service_plain"] = "queue.redis"');
    $this->assertSame([[TRUE, 1, FALSE, 'saved'], [FALSE, 1, FALSE, 'saved']], $this->site->evaluate('
      return array_map(function ($name) {
        $queue = Drupal::queue($name);
        $other = Drupal\drucron\Queue\HoldingRedisQueue::unwrap($queue);
        $transaction = Drupal::database()->startTransaction();
        $facts = [$queue instanceof Drupal\Core\Queue\ReliableQueueInterface, $queue->createItem("saved"), $other->claimItem()];
        unset($transaction);
        return [...$facts, $other->claimItem()->data];
      }, $args)', self::QUEUE, 'plain'));
  }

  /**
   * Tests the module's locks: "cron" is shared, and a dead process's are freed.
   */
  public function testRedisLocks(): void {
    $redis = $this->useRedisModule();
    $this->stage->setHook(self::HOOK, 'wait first', 1);
    $this->assertCronLockIsShared();

    $this->createItems([self::killedWithLock()]);
    $this->assertSame(128 + SIGKILL, $this->site->startCron()->wait());
    $this->assertTrue($this->site->cron());
    $this->assertSame(['long', 'killed'], $this->stage->ended('queue:'));
    $this->assertSame([], $redis->keys('*:lock:*'));

    $this->site->evaluate('Drupal::lock()->acquire("cron", 600); (fn () => $this->locks = [])->call(Drupal::lock())');
    $this->assertFalse($this->site->cron(), "Stock cron's lock is not shared.");
  }

  /**
   * Tests that a set-aside item does not stand in for the same work.
   */
  public function testQueueUnique(): void {
    $this->installContrib('queue_unique');
    $this->site->addSettings('$settings["queue_default"] = "queue_unique.database"');
    $this->site->configure(jobs: [self::A => ['max_attempts' => 1]]);
    $work = ['id' => 'work', 'do' => 'throw', 'times' => 1];
    $this->createItems([$work, $work]);
    $this->assertTrue($this->site->cron());
    $this->assertSame(0, $this->site->evaluate('return Drupal::service(Drupal\drucron\Queue\ItemAccess::class)->countReady($args[0])', self::QUEUE));

    // As release 2 has left it.
    $this->site->evaluate('
      $hash = Drupal\queue_unique\UniqueDatabaseQueue::hash($args[0], serialize($args[1]));
      if (Drupal::database()->query("SELECT 1 FROM {queue_unique} WHERE hash = ?", [$hash])->fetchField()) {
        throw new Exception("It has kept its hash");
      }
      Drupal::database()->update("queue_unique")->fields(["hash" => $hash])->execute();
      Drupal::moduleHandler()->loadInclude("drucron", "install");
      drucron_update_10002()', self::QUEUE, $work);

    $this->command('work', '--no-hooks');
    $this->createItems([$work]);
    $this->awaitEnd('work');
    Wait::until(fn () => $this->countItems() === 1);
    $this->assertEnds(0, 'Retried 1 item.', $this->command('retry', self::QUEUE));
    Wait::until(fn () => $this->countItems() === 0);
    $this->assertSame(['work', 'work'], $this->stage->ended('queue:'));
  }

  /**
   * Moves the site's queues and locks to the Redis module.
   */
  private function useRedisModule(): \Redis {
    $this->installContrib('redis');
    file_put_contents($services = $this->stage->directory . '/redis.yml', 'services: { lock: { class: Drupal\Core\Lock\LockBackendInterface, factory: ["@redis.lock.factory", get] } }');
    $this->site->addSettings('
      $settings["redis.connection"] = ["interface" => "PhpRedis", "host" => getenv("DRUCRON_TEST_REDIS"), "port" => 0];
      $settings["queue_default"] = "queue.redis_reliable";
      $settings["container_yamls"][] = ' . var_export($services, TRUE));
    $redis = new \Redis();
    $redis->connect(getenv('DRUCRON_TEST_REDIS'));
    $redis->flushAll();
    return $redis;
  }

}
