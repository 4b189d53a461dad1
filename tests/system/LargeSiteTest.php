<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;

/**
 * A large table is not counted for each status, and yet no finding is missed.
 */
final class LargeSiteTest extends JobCommandTestCase {

  /**
   * Tests what happens to small and large queues after a count.
   */
  public function testChangesSinceTheCount(): void {
    $this->site->configure(jobs: [self::A => ['max_attempts' => 1], self::B => ['max_attempts' => 1]]);
    $this->site->enqueue('b', ...self::items('bad', 1, 'throw'));
    $this->grow('b', 0, 15);
    $this->grow('c', time() + 600, 15);
    $this->grow('far', time() + 86400, 2);
    $this->assertSame([32769, NULL], $this->figures(self::B, 'ready', 'counted'));

    $this->site->enqueue('a', ...self::items('poison', 2, 'throw'), ...self::items('good', 3));
    $this->command('drain', self::A, '--items-limit=1')->wait();
    $this->command('drain', self::B, '--items-limit=100')->wait();
    $this->site->enqueue('b', 'late');
    $this->assertSame([2, 2, NULL], $this->figures(self::A, 'ready', 'aside', 'counted'));
    [$ready, $aside, $isEstimate] = $this->figures(self::B, 'ready', 'aside', 'isEstimate');
    $this->assertEqualsWithDelta(32669, $ready, 1);
    $this->assertSame([1, TRUE], [$aside, $isEstimate]);
    $this->assertSame([0, 32768], $this->figures('queue:drucron_test:c', 'ready', 'delayed'));
    $this->assertSame([4, FALSE], $this->figures('queue:drucron_test:far', 'delayed', 'isEstimate'));
    $this->assertMatchesRegularExpression('/drucron_test:b has 1 item set aside/', $text = $this->command('status')->succeed());
    $this->assertMatchesRegularExpression('/~32,6\d\d .*last counted in full/s', $text);

    // A delay ends, and core's hook makes that look as if there had been none.
    $this->site->sql('UPDATE queue SET expire = 0 WHERE item_id = ?', $this->site->value("SELECT MAX(item_id) FROM queue WHERE name = 'drucron_test:c'"));
    $this->site->evaluate('Drupal::state()->set("system.cron_last", time())');
    $this->assertContains('drucron_test:c makes no progress', array_column($this->readStatus()['findings'], 'title'));

    $this->command('discard', self::B, '--yes')->succeed();
    $this->assertSame([32669, 0, NULL], $this->figures(self::B, 'ready', 'aside', 'counted'));
  }

  /**
   * Tests that many failures are added up, and that one more is not missed.
   */
  public function testManyFailures(): void {
    $this->requireMysql('it writes fingerprints in SQL');
    $this->grow('a', 253402300799, 13);
    $this->site->sql("INSERT INTO drucron_failure (job, item, fingerprint, state, attempts, error, failed)
      SELECT ?, item_id, CONCAT(created, ':', CRC32(data)), 'aside', 1, 'Old.', 0 FROM queue", self::A);
    $this->site->enqueue('a', ...self::items('bad', 1, 'throw'));
    $this->site->cron();
    $titles = array_column($this->readStatus()['findings'], 'cause', 'title');
    $this->assertStringContainsString('Old.', $titles['drucron_test:a has 8,192 items set aside']);
    $this->assertStringContainsString('Scripted failure of bad1', $titles['drucron_test:a has 1 item failing']);
  }

  /**
   * Adds two to the power of some number of items, which are an hour old.
   */
  private function grow(string $queue, int $expire, int $power): void {
    $created = time() - 3600;
    $this->site->enqueue($queue, 'filler');
    $this->site->sql("UPDATE queue SET expire = $expire, created = $created WHERE item_id = ?", $id = $this->site->value('SELECT MAX(item_id) FROM queue'));
    $this->site->sql("UPDATE queue SET created = $created WHERE name = ?", "drucron_test:$queue");
    for (; $power > 0; $power--) {
      $this->site->sql("INSERT INTO queue (name, data, expire, created) SELECT name, data, expire, created FROM queue WHERE item_id >= $id");
    }
  }

  /**
   * Some figures of a queue.
   */
  private function figures(string $job, string ...$names): array {
    $queue = array_column($this->readStatus()['queues'], NULL, 'id')[$job];
    return array_map(fn (string $name): mixed => $queue[$name], $names);
  }

}
