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
  private const NAMING = 'backlog:test:c';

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

  /**
   * A bad item waits and is named, and the work beside it goes on.
   */
  public function testBadItem(): void {
    array_map($this->stage->cue(...), ['naming backlog', 'refuse c2']);
    $long = str_repeat('long', 20);
    $this->stage->addToBacklog('c', ...self::items('c', 8), ...[['id' => $long, 'do' => 'kill']]);
    $this->command('work', '--queues=test:c');
    Wait::until(fn () => count($this->deliveries($long)) > 1 && $this->site->value("SELECT COUNT(*) FROM drucron_failure WHERE due > 0") === '2', 'both failures');
    $this->stage->addToBacklog('c', ['id' => 'healthy']);
    Wait::until(fn () => in_array('healthy', $this->stage->ended(), TRUE), 'the healthy item', 30);
    $this->assertCount(1, $this->deliveries('c2'));
    $failed = $this->failedItems();
    $this->assertCount(2, $failed);
    $this->assertSame('RuntimeException: The service has refused.', $failed['c2']['error']);
    $this->assertSame('https://example.test/sub/outbox', $failed['c2']['link']);
    $this->assertEqualsWithDelta(time() + 900, $failed['c2']['expire'], 90, "The hooks' pace.");
    $this->site->install('drucron_ui');
    $page = (string) $this->site->admin()->get('/admin/config/system/cron/drucron/job/' . self::NAMING)->getBody();
    $this->assertMatchesRegularExpression('~/outbox">c2</a>.*The service has refused.*Retry all failed~s', $page);
    $this->assertEnds(2, 'Only its own module', $this->command('discard', 'test:c', '-y'));

    $this->site->stopProcesses();
    $this->command('work');
    $this->stage->cue('mended');
    $this->assertEnds(0, 'Retried 1 item', $this->command('retry', 'Test:C', 'c2'));
    Wait::until(fn () => in_array('c2', $this->stage->ended(), TRUE), 'the retry', 30);
  }

  /**
   * A service that is down gets a rest, which doubles up to the hooks' pace.
   */
  public function testOutage(): void {
    array_map($this->stage->cue(...), ['naming backlog', 'down']);
    $this->site->configure(['hook_schedule' => '200s']);
    $this->stage->addToBacklog('c', ...self::items('c', 12));
    $this->command('work');
    $runNow = fn () => $this->site->evaluate('Drupal::service(Drupal\drucron\Job\ManualRuns::class)->set($args[0], FALSE)', self::NAMING);
    foreach ([3 => 60, 4 => 120, 5 => 200] as $calls => $rest) {
      Wait::until(fn () => $this->rest(self::NAMING) > $rest - 30, "a rest of $rest s");
      $this->assertLessThanOrEqual($rest, $this->rest(self::NAMING));
      $this->stage->addToBacklog('c', ['id' => "later $rest"]);
      $this->stage->addToBacklog('a', ['id' => "beside $rest"]);
      $this->awaitEnd("beside $rest");
      $this->assertCount($calls, $this->stage->started('refused'));
      $rest < 200 && $runNow();
    }
    $this->site->sql('UPDATE drucron_history SET started = started - 7200000');
    $this->assertEnds(1, 'backlog:test:c makes no progress', $this->command('health'));

    $this->stage->cue('mended');
    $runNow();
    $this->awaitEnd('c12', 'later 120');
    $this->assertSame(0.0, $this->rest(self::NAMING));
  }

  /**
   * A backlog that names no items rests too, and never gets a second process.
   */
  public function testUnnamedItems(): void {
    $this->site->configure(['lock_timeout' => 2]);
    $this->stage->addToBacklog('a', ['id' => 'stuck', 'stays' => TRUE]);
    $this->stage->addToBacklog('b', ['id' => 'slow', 'do' => 'wait go'], ['id' => 'next']);
    $this->command('work', '--workers=4', '--queues=test:a,test:b');
    Wait::until(fn () => $this->rest(self::PARALLEL) > 30, 'the rest');
    $this->assertCount(2, $this->deliveries('stuck'));
    $this->assertSame(['failed'], Wait::until(fn () => $this->site->column('SELECT outcome FROM drucron_history WHERE job = ?', self::PARALLEL)));

    Wait::until(fn () => $this->command('drain', self::SERIAL)->wait() && $this->site->value('SELECT COUNT(*) FROM drucron_owner WHERE job = ? AND slot IS NULL', self::SERIAL), 'a hung batch');
    $this->assertSame(3, $this->command('drain', self::SERIAL)->wait());
    $this->assertSame(['slow'], $this->stage->started(self::SERIAL));
  }

  /**
   * An imported option that a backlog cannot have is named as wrong.
   */
  public function testImportedOptions(): void {
    $this->stage->cue('naming backlog');
    $options = var_export(['backoff' => '5m', 'max_attempts' => 3, 'unique' => TRUE, 'atomic' => TRUE], TRUE);
    $this->site->addSettings("\$config['drucron.jobs']['jobs'] = ['backlog:test:b' => $options, 'backlog:test:c' => $options]");
    $problems = array_map(array_keys(...), array_column(json_decode($this->command('status', '--format=json')->succeed(), TRUE)['jobs'], 'problems', 'id'));
    $this->assertSame(['unique', 'atomic', 'max_attempts'], $problems[self::SERIAL]);
    $this->assertSame(['unique', 'atomic'], $problems[self::NAMING]);
  }

  /**
   * A queue's item that queues itself again has its budget; a chain has no end.
   */
  public function testPollingWorker(): void {
    $this->site->configure(jobs: [self::A => ['budget' => '300ms'], self::B => ['budget' => '300ms']]);
    $this->site->evaluate('Drupal::keyValueExpirable("drucron.repeats")->deleteAll()');
    $again = fn (string $queue) => "php Drupal::queue('drucron_test:$queue')->createItem(Drupal::keyValue('state')->get('drucron.part $queue')";
    $parts = [
      'a' => ['id' => 'poll', 'do' => ['sleep 0.02', $again('a') . ')']],
      'b' => ['id' => 'chain', 'times' => 40, 'do' => ['sleep 0.02', $again('b') . ' + ["page" => hrtime(TRUE)])']],
    ];
    foreach ($parts as $queue => $part) {
      $this->site->evaluate('Drupal::keyValue("state")->set($args[0], $args[1])', "drucron.part $queue", $part);
      $this->site->enqueue($queue, $part);
    }
    $this->command('work', '--no-hooks');
    $this->awaitStart('chain', 41);
    Wait::until(fn () => $this->site->value('SELECT MAX(expire) FROM queue') > time() + 600, 'the rest');
    $this->site->enqueue('a', 'beside');
    $this->awaitEnd('beside');
    $this->assertLessThanOrEqual(15, count($this->deliveries('poll')));
    $this->assertStringContainsString('keeps queueing itself', $this->command('status')->succeed());
  }

}
