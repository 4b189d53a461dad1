<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Support;

use PHPUnit\Framework\Attributes\DataProvider;

/**
 * What must hold on every kind of queue. A subclass picks the kind.
 */
abstract class BackendTestCase extends PlatformTestCase {

  /**
   * Whether drucron can reach the items by their ids.
   */
  protected const BY_ID = TRUE;

  /**
   * Whether it is core's own queue, which the native store can work.
   */
  protected const IS_CORE = FALSE;

  /**
   * Empties the queue so that its ids start anew.
   */
  abstract protected function startIdsAnew(): void;

  /**
   * Tests that new items with the ids of failed ones are healthy.
   */
  public function testIdsThatComeAgain(): void {
    $this->startIdsAnew();
    $this->site->configure(['max_deaths' => 1], queues: ['a' => 1]);
    $this->createItems([...self::items('bad', 2, 'throw'), ['id' => 'deadly', 'do' => 'exit']]);
    $this->site->startCronCommand()->wait();
    $this->assertSame(['aside', 'failing', 'failing'], $this->failedStates());

    $this->startIdsAnew();
    // A backend that cannot be asked keeps none: drucron has its payload.
    $kept = static::BY_ID ? [] : ['aside'];
    $this->assertSame($kept, $this->failedStates());
    $this->createItems(self::items('good', 5));
    if (static::BY_ID) {
      $this->assertSame([], $this->failedStates());
      $this->assertEnds(0, 'drucron_queue_failing_items{queue="drucron_test:a"} 0', $this->command('metrics'));
    }
    $this->command('discard', self::QUEUE, '--yes')->wait();
    $this->assertSame(5, $this->countItems());
    $this->assertTrue($this->site->cron());
    $this->assertSame(array_column(self::items('good', 5), 'id'), $this->stage->ended('queue:'));
  }

  /**
   * Tests that an item that runs while its queue is emptied deletes no other.
   */
  public function testEmptiedUnderWorker(): void {
    if (!static::BY_ID) {
      $this->markTestSkipped('Such a backend deletes by its own receipt.');
    }
    $this->startIdsAnew();
    $this->createItems([['id' => 'old', 'do' => 'wait go']]);
    $run = $this->site->startCron();
    $this->awaitStart('old');
    $this->startIdsAnew();
    $this->createItems(['new']);
    $this->stage->cue('go');
    $run->succeed();
    $this->assertSame(['old', 'new'], $this->stage->ended('queue:'));
  }

  /**
   * Tests that set-aside items stay so, until retried, discarded or returned.
   */
  public function testSetAside(): void {
    $this->site->configure(jobs: [self::A => ['max_attempts' => 1]], queues: ['a' => 1]);
    $this->createItems(array_map(fn ($item) => $item + ['times' => 1], self::items('x', 3, 'throw')));
    $this->assertTrue($this->site->cron());
    $this->assertSame(['aside', 'aside', 'aside'], $this->failedStates());
    $ids = array_column($this->failed(), 'id');
    $this->assertEnds(0, 'Retried 1 item.', $this->command('retry', self::QUEUE, $ids[0]));
    $this->assertEnds(0, 'Discarded 1 item.', $this->command('discard', self::QUEUE, $ids[1], '--yes'));
    $this->assertTrue($this->site->cron());
    $this->assertCount(1, $this->stage->ended('queue:'));
    $this->assertCount(4, $this->stage->started('queue:'));

    $this->site->uninstall('drucron');
    $this->assertTrue($this->site->cron());
    $this->assertCount(2, $this->stage->ended('queue:'));
    $this->assertSame(0, $this->countItems());
  }

  /**
   * Tests that drucron:run goes on with the queue after an item has killed it.
   */
  public function testRunAfterDeath(): void {
    $this->site->configure(queues: ['a' => 3]);
    $this->createItems(['before', ['id' => 'killer', 'do' => 'kill', 'times' => 1], 'after']);
    $this->assertEnds(1, 'signal 9', $this->command('run'));
    $this->assertContains('after', $this->stage->ended('queue:'));
    $this->awaitEmptyQueue();
    $this->assertEqualsCanonicalizing(['before', 'killer', 'after'], $this->stage->ended('queue:'));
  }

  /**
   * Tests that nobody starts a slow item again, until its process is killed.
   */
  public function testSlowItem(): void {
    $this->site->configure(jobs: [self::A => ['concurrency' => 4]], queues: ['a' => 1]);
    $this->createItems([['id' => 'slow', 'do' => 'wait never', 'times' => 1]]);
    $run = $this->site->startCron();
    $this->awaitStart('slow');
    Wait::until(fn () => time() > $this->deliveries('slow')[0]['time'] + 2);
    $this->createItems(['behind']);
    $this->command('run', 'system', self::QUEUE)->succeed();
    $this->assertSame(['slow', 'behind'], $this->stage->started('queue:'));
    if (static::BY_ID) {
      $this->assertFalse($this->site->evaluate('return Drupal::queue($args[0])->claimItem()', self::QUEUE));
    }

    $run->kill();
    static::BY_ID ? $this->assertTrue($this->site->cron()) : $this->awaitEmptyQueue();
    $this->assertSame(['behind', 'slow'], $this->stage->ended('queue:'));
  }

  /**
   * Tests that an item is idle during its pause, whatever lease set that.
   */
  public function testRetryUnderLongLease(): void {
    $this->createItems([['id' => 'once', 'do' => 'throw', 'times' => 1]]);
    $this->assertSame(1, $this->command('drain', self::QUEUE, '--lease-time=1h')->wait());
    // As when the worker's module is removed.
    $this->site->configure(queues: ['b' => 15]);
    $this->assertEnds(0, 'Retried 1 item.', $this->command('retry', self::QUEUE));
    $this->site->configure(queues: ['a' => 15]);
    $this->assertTrue($this->site->cron());
    $this->assertSame(static::BY_ID ? ['once'] : [], $this->stage->ended('queue:'));
  }

  /**
   * Tests that an item that works in steps gets them all, behind the others.
   */
  public function testSteps(): void {
    $this->createItems([
      ['id' => 'steps', 'do' => ['block 0.002', 'requeue'], 'times' => 40],
      ['id' => 'other'],
    ]);
    $this->assertSame('succeeded', $this->report(0, 'drain', self::QUEUE)[self::A]['outcome']);
    $this->assertSame(['other', 'steps'], $this->stage->ended('queue:'));
    $this->assertLessThanOrEqual(5, array_search('other', $this->stage->started('queue:'), TRUE));

    $this->createItems([['id' => 'idle', 'do' => 'requeue']]);
    $this->assertSame('unfinished', $this->report(1, 'drain', self::QUEUE)[self::A]['outcome']);
    $this->assertLessThanOrEqual(self::FEW_TRIES, count($this->deliveries('idle')));
  }

  /**
   * Tests quick steps that write, a final failure and waits of the queue's own.
   */
  public function testRetryRules(): void {
    $this->site->configure(jobs: [self::A => ['backoff' => '2s, 1h']], queues: ['a' => 600]);
    $this->createItems([
      ['id' => 'steps', 'do' => ['php Drupal::keyValue("steps")->set("step", mt_rand())', 'requeue'], 'times' => 30],
      ['id' => 'gone', 'do' => 'throw Drupal\drucron\PermanentFailureException'],
      ['id' => 'once', 'do' => 'throw', 'times' => 1],
    ]);
    $this->assertTrue($this->site->cron());
    $this->assertContains('steps', $this->stage->ended('queue:'));
    $aside = array_column($this->failed(), 'error', 'state')['aside'];
    $this->assertStringContainsString('Scripted failure of gone.', $aside);
    if (static::BY_ID) {
      Wait::until(fn () => $this->site->cron() && in_array('once', $this->stage->ended(), TRUE), 'the retry, long before the lease ends');
      $this->assertGreaterThan(1, $this->deliveries('once')[1]['time'] - $this->deliveries('once')[0]['time']);
    }
    $this->assertCount(1, $this->deliveries('gone'));
  }

  /**
   * Tests that what happens while a payload is read is blamed on its item.
   */
  public function testHardToRead(): void {
    if (!static::BY_ID) {
      $this->markTestSkipped('Such a backend names no item before it has read it.');
    }
    $this->site->configure(['max_deaths' => 1]);
    $this->site->addSettings('ini_set("memory_limit", "64M")');
    $this->site->evaluate('ini_set("memory_limit", "-1");
      $queue = Drupal::queue($args[0]);
      $queue->createItem(["id" => "drowsy", "part" => new Drupal\drucron_test\ScriptedPayload("drowsy", ["do" => "throw", "times" => 1])]);
      $queue->createItem(["id" => "deadly", "part" => new Drupal\drucron_test\ScriptedPayload("deadly", ["do" => "kill"])]);
      $queue->createItem(["id" => "large", "part" => $args[1] ? str_repeat("x", 70 << 20) : new Drupal\drucron_test\ScriptedPayload("large", ["do" => "oom"])]);
      $queue->createItem("behind")', self::QUEUE, getenv('ALL_CASES') && $this->site->env['DB_KIND'] !== 'mariadb');
    $this->assertSame(1, $this->command('run', self::QUEUE)->wait());
    $this->assertSame(['behind'], $this->stage->ended('queue:'));
    $this->assertSame(['aside', 'aside', 'failing'], $this->failedStates());
    $this->command('retry', self::QUEUE, array_column($this->failed(), 'id', 'state')['failing'])->succeed();
    $this->command('run', self::QUEUE)->succeed();
    $this->assertSame(['behind', 'drowsy'], $this->stage->ended('queue:'));
  }

  /**
   * Tests that emptying a queue takes all but what a live process holds.
   */
  public function testClear(): void {
    $this->site->configure(jobs: [self::A => ['max_attempts' => 1]]);
    $this->createItems([['id' => 'aside', 'do' => 'throw'], ['id' => 'held', 'do' => 'wait go']]);
    $cron = $this->site->startCron();
    $this->awaitStart('held');
    $this->createItems(['one', 'two']);
    $this->assertEnds(1, 'Nothing was changed', $this->command('clear', self::QUEUE, '--no-interaction'));
    $this->assertEnds(1, 'Discarded 3 items. Left 1 item', $this->command('clear', self::QUEUE, '--yes'));
    $this->stage->cue('go');
    $cron->succeed();
    $this->assertSame(['aside', 'held'], $this->stage->started('queue:'));
    $this->assertSame([], $this->failed());
    $this->assertStringContainsString('Emptied the queue ' . self::QUEUE . ' of 3 items.', $this->site->log('cron'));
  }

  /**
   * Tests that a pause and a rate limit hold.
   */
  public function testPauseAndRate(): void {
    $this->site->configure(jobs: [self::A => ['rate' => '5/s']]);
    $this->createItems(['one', 'two', 'three', 'four']);
    $this->command('pause', self::QUEUE)->succeed();
    $this->site->cron();
    $this->assertSame([], $this->stage->started('queue:'));
    $this->command('resume', self::QUEUE)->succeed();
    $this->site->cron();
    $times = array_column($this->stage->journal('start', 'queue:'), 'time');
    $this->assertCount(4, $times);
    $this->assertGreaterThan(0.4, $times[3] - $times[0]);
  }

  /**
   * What starts the jobs: one command by default, and all with ALL_CASES=1.
   */
  public static function triggers(): array {
    return getenv('ALL_CASES') ? [['run'], ['work'], ['drush']] : [['run']];
  }

  /**
   * Tests that nothing is lost where every item is bad at first.
   *
   * @dataProvider triggers
   */
  #[DataProvider('triggers')]
  public function testEveryItemIsBad(string $trigger): void {
    if ($trigger === 'drush') {
      $this->requireCommand('drush');
    }
    $this->site->configure(jobs: [self::A => ['concurrency' => 4]], queues: ['a' => 1]);
    $items = [...self::items('deadly', 3, 'kill 9'), ...self::items('throws', 5, 'throw')];
    $this->createItems(array_map(fn ($item) => $item + ['times' => 1], $items));
    $ids = array_column($items, 'id');
    $start = fn () => $trigger === 'drush' ? $this->site->start('drush', 'cron') : $this->command($trigger, '--workers=4');
    $process = $start();
    if ($trigger !== 'work') {
      $process->wait();
    }
    // A kill of Drush itself leaves the end of the run to the next one.
    if ($trigger === 'run') {
      $this->assertNotNull($this->site->cronLast());
    }
    Wait::until(function () use ($trigger, $start) {
      if ($trigger !== 'work') {
        $start()->wait();
      }
      return $this->countItems() === 0;
    }, 'an empty queue');
    if ($trigger === 'work') {
      $process->signal(SIGTERM);
    }
    $process->wait();
    $this->assertSame(static::IS_CORE && $this->isNative() ? 'native' : 'portable', $this->lastStore());
    $this->assertEqualsCanonicalizing($ids, $this->stage->ended('queue:'));
    $this->assertEqualsCanonicalizing([...$ids, ...$ids], $this->stage->started('queue:'));
    $this->assertSame([], $this->failed());
  }

  /**
   * Tests that an outage slows a queue down, and a success ends that.
   */
  public function testOutage(): void {
    $this->createItems([...self::items('down', 10, 'throw'), ...self::items('up', 20)]);
    $supervisor = $this->command('work', '--no-hooks');
    $this->awaitOutput($supervisor, 'slowed down until an item succeeds');
    $this->assertCount(10, $this->stage->started());
    $this->assertStringContainsString('Every item of ' . self::QUEUE . ' fails', $this->command('status')->succeed());
    $this->awaitEnd(...array_column(self::items('up', 20), 'id'));
    $supervisor->signal(SIGTERM);
    $supervisor->succeed();
    $this->assertSame(10, $this->countItems());
    $this->assertSame(array_fill(0, 10, 'failing'), $this->failedStates());
  }

  /**
   * Empties a table so that its ids start anew.
   */
  protected function truncate(string $table): void {
    $this->createItems(['makes the table']);
    array_map($this->site->sql(...), match ($this->site->env['DB_KIND']) {
      'mariadb' => ["TRUNCATE $table"],
      'pgsql' => ["TRUNCATE $table RESTART IDENTITY"],
      'sqlite' => ["DELETE FROM $table", "DELETE FROM sqlite_sequence WHERE name = '$table'"],
    });
  }

  /**
   * What drucron:failed lists.
   */
  private function failed(): array {
    return json_decode($this->command('failed', '--format=json')->succeed(), TRUE);
  }

  /**
   * The states of those items, sorted.
   */
  private function failedStates(): array {
    $states = array_column($this->failed(), 'state');
    sort($states);
    return $states;
  }

}
