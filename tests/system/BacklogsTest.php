<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * Backlogs that a module declares with a tagged service.
 */
final class BacklogsTest extends JobCommandTestCase {

  private const PARALLEL = 'backlog:test:a';
  private const SERIAL = 'backlog:test:b';

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->stage->cue('backlogs');
  }

  /**
   * Runs work a backlog within its limits, and all that watches shows it.
   */
  public function testRunsAndStatus(): void {
    $this->stage->addToBacklog('a', ...self::items('a', 12), ...[['id' => 'bad', 'fails' => TRUE]]);
    $this->stage->addToBacklog('b', ...self::items('b', 7, 'sleep 0.01'), ...[['id' => 'stuck', 'stays' => TRUE]]);
    $this->assertEnds(2, 'This backlog has only', $this->command('set', 'test:b', '--concurrency=2'));
    $this->site->configure(jobs: [self::SERIAL => ['budget' => '40ms']]);
    $this->assertSame(7, $this->report(0, 'drain', ' Test:A ', '--items-limit=7')[self::PARALLEL]['succeeded']);

    $this->assertTrue($this->site->cron());
    $this->assertCount(13, $this->stage->ended(self::PARALLEL));
    $this->assertSame(['b1', 'b2', 'b3', 'b4', 'b5'], $this->stage->ended(self::SERIAL), 'The budget is checked between batches.');
    $status = json_decode($this->command('status', '--format=json')->succeed(), TRUE);
    $backlogs = array_column($status['queues'], NULL, 'id');
    $this->assertSame([0, 1], [$backlogs[self::PARALLEL]['ready'], $backlogs[self::PARALLEL]['failed']]);
    $this->assertSame(3, $backlogs[self::SERIAL]['ready']);
    $this->assertGreaterThan(0, $backlogs[self::SERIAL]['secondsToDrain']);
    $this->assertSame(self::PARALLEL, array_column($status['findings'], 'job', 'code')['backlog-failures']);
    $this->assertStringContainsString('drucron_queue_items{queue="backlog:test:b",state="ready"} 3', $this->command('metrics')->succeed());
    $this->assertSame([['done' => '12', 'lost' => '1']], $this->site->sql("SELECT SUM(succeeded) AS done, SUM(failed) AS lost FROM drucron_history WHERE job = ?", self::PARALLEL));

    $this->assertEnds(1, 'has items left', $this->command('drain', self::SERIAL));
    $this->site->sql('UPDATE drucron_backlog SET sampled = sampled - 7200');
    $this->site->sql('UPDATE drucron_history SET started = started - 7200000');
    $this->assertEnds(1, 'backlog:test:b makes no progress', $this->command('health'));

    $this->stage->cue('broken backlogs');
    $this->site->enqueue('a', 'item');
    $report = $this->report(1, 'run');
    $this->assertSame(['failed', 'succeeded'], [$report['backlog:test']['outcome'], $report[self::A]['outcome']]);
    $this->assertEnds(2, 'backlog:test cannot be counted', $this->command('health'));
  }

  /**
   * The supervisor wakes for a backlog, whatever another's count does.
   */
  public function testSupervisor(): void {
    $this->site->configure(jobs: [self::PARALLEL => ['concurrency' => 3]]);
    $this->stage->addToBacklog('b', ['id' => 'stuck', 'stays' => TRUE]);
    $work = $this->command('work', '--workers=4', '--queues=test:a,test:b');
    $this->awaitStart('stuck');

    // Each batch waits for the other two, which only other processes can do.
    $this->stage->addToBacklog('a', ...self::items('p', 3, 'wait all'), ...self::items('a', 40));
    array_map($this->awaitStart(...), ['p1', 'p2', 'p3']);
    $this->stage->cue('all');
    $this->stage->addToBacklog('a', ['id' => 'deadly', 'do' => 'kill', 'times' => 1]);
    $this->awaitEnd('a40', 'deadly');
    $this->assertLessThan(8, count($this->deliveries('stuck')), 'A batch that does nothing rests.');

    // The minute after which a backlog has a turn anyway must not be the cause.
    foreach (['throw', 'block 100'] as $trouble) {
      $counts = count($this->deliveries('count b'));
      $this->stage->setHook('count b', $trouble);
      $this->awaitStart('count b', $counts + 1);
      $this->stage->addToBacklog('a', ['id' => "after $trouble"]);
      Wait::until(fn () => in_array("after $trouble", $this->stage->ended(), TRUE), fn () => $work->describe(), 30);
    }
  }

}
