<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Wait;
use PHPUnit\Framework\Attributes\DataProvider;

/**
 * What the status says of the time that a queue still needs.
 */
final class EstimatesTest extends JobCommandTestCase {

  /**
   * The commands that work the queue, and its concurrency.
   */
  public static function workers(): array {
    $all = ['one run' => ['drain', 1], 'a supervisor' => ['work', 1], 'three processes' => ['work', 3]];
    return getenv('ALL_CASES') ? $all : array_slice($all, (int) getenv('TEST_SEED') % 3, 1);
  }

  /**
   * Tests that the estimate is that of the work in hand, and not of idle time.
   *
   * @dataProvider workers
   */
  #[DataProvider('workers')]
  public function testWhileWorking(string $command, int $concurrency): void {
    $this->site->configure(jobs: [self::A => ['concurrency' => $concurrency]]);
    foreach ([3000, 2000, 1000] as $age) {
      $this->site->sql("INSERT INTO drucron_history (job, started, microseconds, outcome, host, succeeded) VALUES (?, ?, 100000, 'succeeded', '', 1)", self::A, (time() - $age) * 1000);
    }
    $this->site->enqueue('a', ...self::items('x', 3000, 'sleep 0.1'));
    $this->assertNull($this->queue()['secondsToDrain']);
    $this->command($command, ...$command === 'work' ? ['--workers=4'] : [self::A]);
    $first = Wait::until(fn () => $this->stage->journal('start', self::A)[0]['time'] ?? NULL, $this->site->describeProcesses(...));
    Wait::until(fn () => microtime(TRUE) > $first + 5);
    $estimate = $this->queue()['secondsToDrain'];

    // By the workers' own journal, so that it holds on a machine of any speed.
    $ends = array_column($this->stage->journal('end', self::A), 'time');
    $this->assertEqualsWithDelta(1, $estimate / ((3000 - count($ends)) * (max($ends) - $first) / count($ends)), 0.3);
  }

  /**
   * Tests that to wait for a rate limit is no stall, but to miss its time is.
   */
  public function testRateLimit(): void {
    $codes = fn (): array => array_column($this->readStatus()['findings'], 'code');
    $age = function (int $seconds): void {
      $this->site->sql('UPDATE queue SET created = created - ?', $seconds);
      $this->site->sql('UPDATE drucron_history SET started = started - ?', $seconds * 1000);
      $this->site->sql("UPDATE drucron_pace SET next_start = next_start - {$seconds}000000");
    };
    $this->site->configure(jobs: [self::A => ['rate' => '1/h']]);
    $this->site->enqueue('a', 'x', 'y', 'z');
    $this->site->cron();
    $age(2400);
    $this->site->cron();
    $this->assertNotContains('stalled-queue', $codes());
    $this->assertMatchesRegularExpression('/next item in (20m|1\dm)/', $this->command('status')->succeed());
    $age(3600);
    $this->assertContains('stalled-queue', $codes());
  }

  /**
   * The status of the queue.
   */
  private function queue(): array {
    return array_column($this->readStatus()['queues'], NULL, 'id')[self::A];
  }

}
