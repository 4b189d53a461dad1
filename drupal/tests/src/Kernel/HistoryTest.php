<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Status\History;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * Tests what the history keeps, and how much of it.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class HistoryTest extends CronTestBase {

  /**
   * Each job has its own facts and messages, and an idle queue has no entry.
   */
  public function testEntries(): void {
    $this->stage->setHook('drucron_test_cron', [
      'log <b>hello</b> 🕑',
      'sleep 0.05',
      'php strlen(str_repeat("x", 30 << 20))',
    ]);
    $this->stage->setHook('drucron_test_late_cron', [...array_fill(0, 60, 'log ' . str_repeat('é', 2000)), 'throw']);
    $this->enqueue('a', ['id' => 'ok', 'do' => 'log from a'], ['id' => 'bad', 'do' => 'throw'], [
      'id' => 'later',
      'do' => 'delay 500',
    ]);
    $this->enqueue('b', ['id' => 'odd', 'do' => 'php throw new \Exception("bytes \xFF and \0 more")']);
    $started = microtime(TRUE);
    $this->cron();
    $history = \Drupal::service(History::class);
    $latest = $history->latest();

    $hook = $latest['drucron_test_cron'];
    $this->assertSame(['succeeded', gethostname(), NULL], [$hook->outcome->value, $hook->host, $hook->error]);
    $this->assertSame([['level' => 5, 'channel' => 'drucron_test', 'text' => '<b>hello</b> 🕑']], $hook->messages);
    $this->assertTrue($hook->started >= floor($started) && $hook->started < microtime(TRUE));
    $this->assertGreaterThanOrEqual(0.05, $hook->seconds);

    $late = $latest['drucron_test_late_cron'];
    $this->assertSame('failed', $late->outcome->value);
    $this->assertStringContainsString('Scripted failure of drucron_test_late_cron.', $late->error);
    $this->assertGreaterThan($late->memory + (20 << 20), $hook->memory);
    $this->assertSame(1000, mb_strlen($late->messages[0]['text']));
    $this->assertSame('11 more messages were not kept.', $late->messages[50]['text']);

    $queue = $latest['queue:drucron_test:a'];
    $this->assertSame(['failed', 1, 1, 1], [
      $queue->outcome->value,
      $queue->succeeded,
      $queue->failed,
      $queue->postponed,
    ]);
    $this->assertSame(['drucron_test', 'cron'], array_column($queue->messages, 'channel'));
    $this->assertStringContainsString('bytes', $latest['queue:drucron_test:b']->error);

    // What is left is leased or delayed, so there is nothing to do.
    $this->cron();
    $this->assertCount(1, $history->recent('queue:drucron_test:a', 10));
    $this->assertSame([], $history->recent('queue:drucron_test:c', 10));
    $this->assertCount(2, $history->recent('drucron_test_cron', 10));
  }

  /**
   * It is bounded by count and age, but keeps every job's last entry.
   */
  public function testBounds(): void {
    $time = $this->freezeTime();
    $this->config('drucron.settings')->set('history_count', 10)->set('history_age', '1 day')->save();
    $history = \Drupal::service(History::class);
    $this->addRun('rare', $time->now, 1, 'failed');
    $this->addRun('rare', $time->now + 1, 2);
    for ($run = 1; $run <= 25; $run++) {
      $this->stage->setHook($often = 'drucron_test_cron', ["log $run"]);
      \Drupal::service(JobRunner::class)->run(new RunRequest([$often]));
      $kept = array_map(fn ($entry) => $entry->messages[0]['text'], $history->recent($often, 100));
      $this->assertEquals(range($run, $run - count($kept) + 1), $kept);
      $this->assertContains(count($kept), [min($run, 9), min($run, 10)]);
    }
    $this->assertCount(2, $history->recent('rare', 100));

    $time->now += 2 * 86400;
    $history->prune(['rare', $often]);
    [$ofOften, $ofRare] = $entries = $history->recent(NULL, 100);
    $this->assertEquals([2, 25, 2], [count($entries), $ofOften->messages[0]['text'], $ofRare->seconds]);
    $history->prune([$often]);
    $this->assertSame([$often], array_keys($history->latest()));
  }

  /**
   * A busy queue's history reaches back for days, and loses no count.
   */
  public function testBusyQueue(): void {
    $job = 'queue:drucron_test:a';
    $first = time() - 1000 * 400;
    for ($turn = 0; $turn < 1000; $turn++) {
      $this->addRun($job, $first + 400 * $turn, 1, $turn % 50 ? 'succeeded' : 'failed', 2);
      if ($turn % 250 === 249) {
        $this->enqueue('a', 'item');
        \Drupal::service(JobRunner::class)->run(new RunRequest([$job]));
      }
    }
    $entries = \Drupal::service(History::class)->recent($job, 1000);
    $this->assertLessThanOrEqual(100, count($entries));
    $this->assertSame(2004, array_sum(array_column($entries, 'succeeded')));
    $this->assertEquals([1, $first], [$entries[0]->succeeded, end($entries)->started]);
  }

}
