<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Wait;
use PHPUnit\Framework\Attributes\DataProvider;
use Random\Engine\Mt19937;
use Random\Randomizer;

/**
 * One bad job stops no other: each kind of bad job, under each trigger.
 *
 * The part that TEST_SEED picks runs by default, and all with ALL_CASES=1.
 */
final class BadJobsTest extends JobCommandTestCase {

  private const PART = 16;

  /**
   * A server that never answers.
   *
   * @var resource
   */
  private $silent;

  /**
   * The supervisor, once started.
   */
  private ?Process $supervisor = NULL;

  /**
   * The trigger, the place and the step of each case.
   */
  public static function cases(): array {
    $deaths = ['exit', 'oom', 'kill 9', 'kill 11', 'curl'];
    $steps = [
      'hook' => [...$deaths, 'throw'],
      'one item' => [...$deaths, 'throw', 'requeue', 'suspend'],
      'all items' => [...$deaths, 'throw', 'requeue'],
      'constructor' => ['exit', 'throw'],
    ];
    $cases = [];
    foreach (['cron service', 'cron command', 'drush', 'dr', 'web', 'run', 'drain', 'work'] as $trigger) {
      foreach ($trigger === 'drain' ? array_slice($steps, 1) : $steps as $place => $ofPlace) {
        foreach ($ofPlace as $step) {
          $cases["$trigger, $place, $step"] = [$trigger, $place, $step];
        }
      }
    }
    $part = (new Randomizer(new Mt19937((int) getenv('TEST_SEED'))))->pickArrayKeys($cases, self::PART);
    return getenv('ALL_CASES') ? $cases : array_intersect_key($cases, array_flip($part));
  }

  /**
   * All else is done, by the same trigger wherever that is possible.
   *
   * @dataProvider cases
   */
  #[DataProvider('cases')]
  public function testTheRestIsDone(string $trigger, string $place, string $step): void {
    if ($trigger === 'drush' || $trigger === 'dr') {
      $this->requireCommand($trigger);
    }
    $this->site->configure(
      ['hook_time_limit' => '10s'],
      $step === 'curl' ? [self::HOOK => ['time_limit' => '0.2s'], self::A => ['time_limit' => '0.2s']] : [],
      ['a' => ['cron' => ['time' => 15], 'broken' => $place === 'constructor' ? $step : FALSE], 'b' => 15],
    );
    $do = $step === 'curl' ? 'curl ' . $this->silentUrl() : $step;
    if ($place === 'hook') {
      $this->stage->setHook(self::HOOK, $do);
    }
    $bad = $place === 'hook' ? [] : self::items('bad', $place === 'all items' ? 2 : 1, $do);
    $this->site->enqueue('a', ...$bad, ...($place === 'all items' ? [] : ['behind']));
    $this->site->enqueue('b', 'other');

    for ($runs = $trigger === 'cron service' || $trigger === 'web' ? 2 : 1; $runs > 0; $runs--) {
      $this->trigger($trigger);
    }

    $isHeldUp = $place === 'all items' || $place === 'constructor' || $step === 'suspend';
    $expected = [...($isHeldUp ? [] : ['behind']), ...($trigger === 'drain' ? [] : ['other', self::LATE])];
    if ($trigger === 'work') {
      $this->awaitEnd(...$expected);
      Wait::until($this->site->cronLast(...), 'system.cron_last');
    }
    $this->assertSame([], array_diff($expected, $this->stage->ended()), $this->site->describeProcesses());
    $this->assertSame($trigger === 'drain', $this->site->cronLast() === NULL);
    $this->assertSame([], array_diff(array_column($bad, 'id'), array_keys($this->site->items('a'))));
    if (!in_array($step, ['requeue', 'suspend'], TRUE)) {
      $sql = "SELECT COUNT(*) FROM drucron_history WHERE job = ? AND outcome IN ('died', 'failed')";
      Wait::until(fn () => $this->site->value($sql, $place === 'hook' ? self::HOOK : self::A), 'the history');
    }
  }

  /**
   * The ways in which every item of a queue with four workers is bad.
   */
  public static function badQueues(): array {
    $cases = [];
    foreach (['run', 'work'] as $command) {
      foreach (getenv('ALL_CASES') ? ['throw', 'exit', 'kill 9', 'oom', 'requeue'] : ['throw', 'kill 9'] as $step) {
        $cases["$command, $step"] = [$command, $step];
      }
      $cases["$command, unique"] = [$command, 'throw', 'unique'];
      $cases["$command, atomic"] = [$command, 'throw', 'atomic'];
    }
    return $cases;
  }

  /**
   * Four workers lose none of such items, and leave room for the other jobs.
   *
   * @dataProvider badQueues
   */
  #[DataProvider('badQueues')]
  public function testEveryItemIsBad(string $command, string $step, string $option = 'enabled'): void {
    if ($option === 'atomic') {
      $this->site->install('drucron_atomic');
    }
    $this->site->configure([], [self::A => ['concurrency' => 4, $option => TRUE]]);
    $bad = self::items('bad', 6, ['sleep 0.06', $step]);
    $this->site->enqueue('a', ...self::items('good', 12, 'sleep 0.06'), ...$bad);
    $this->site->enqueue('b', 'other');
    $process = $this->command($command, '--workers=4');
    $good = array_column(self::items('good', 12), 'id');
    $this->awaitEnd('other', self::LATE, ...$good);
    array_map($this->awaitStart(...), array_column($bad, 'id'));
    if ($command === 'work') {
      $process->signal(SIGTERM);
    }
    $process->wait();
    $this->assertEqualsCanonicalizing($good, preg_grep('/^good/', $this->stage->started()));
    $this->assertSame(array_column($bad, 'id'), array_keys($this->site->items('a')));
  }

  /**
   * The triggers that a worker which keeps memory is tried under.
   */
  public static function triggers(): array {
    return [['cron command'], ['web'], ['run'], ['work']];
  }

  /**
   * A worker that keeps 2 MB an item ends no process, and no item is blamed.
   *
   * @dataProvider triggers
   */
  #[DataProvider('triggers')]
  public function testLeak(string $trigger): void {
    $this->site->addSettings('ini_set("memory_limit", "128M")');
    $this->site->enqueue('a', ...self::items('a', 200, 'leak 2'));
    $this->site->enqueue('b', 'other');
    for ($runs = 0; $runs < ($trigger === 'web' ? 10 : 1) && !in_array('a200', $this->stage->ended(), TRUE); $runs++) {
      $this->trigger($trigger);
      if ($trigger !== 'work') {
        $this->assertNotNull($this->site->cronLast());
      }
    }
    if ($trigger === 'work') {
      $this->awaitEnd('a200', 'other');
    }
    $all = [...array_column(self::items('a', 200), 'id'), 'other'];
    $this->assertEqualsCanonicalizing($all, $this->stage->ended('queue:'));
    $this->assertEqualsCanonicalizing($all, $this->stage->started('queue:'));
    $this->assertSame([], $this->site->sql('SELECT job FROM drucron_failure WHERE deaths > 0'));
  }

  /**
   * History has each job as it happened, during a hang and after a kill.
   */
  public function testHangWithoutLimit(): void {
    $this->site->configure(['slow_after' => '0.2s']);
    $this->stage->setHook(self::LATE, 'curl ' . $this->silentUrl(), 1);
    $this->site->enqueue('a', 'item');
    $cron = $this->site->startCron();
    Wait::until(fn () => str_contains($this->command('status')->succeed(), 'curl_exec'), 'the stack');
    $this->assertSame('succeeded', $this->site->value('SELECT outcome FROM drucron_history WHERE job = ?', self::HOOK));
    $cron->signal(SIGTERM);
    usleep(200000);
    $cron->kill();
    [$started, $killed] = [$this->deliveries(self::LATE)[0]['time'], microtime(TRUE)];
    $this->command('unlock')->succeed();

    [$entry] = $this->site->sql('SELECT * FROM drucron_history WHERE job = ?', self::LATE);
    $this->assertSame(['died', gethostname()], [$entry['outcome'], $entry['host']]);
    $this->assertEqualsWithDelta($started, $entry['started'] / 1e3, 0.5);
    $this->assertEqualsWithDelta($killed - $started, $entry['microseconds'] / 1e6, 0.5);
    $this->assertStringContainsString('curl_exec', $entry['stack']);
    $this->assertStringContainsString('A run was killed in ' . self::LATE, $this->command('status')->succeed());
    $this->assertTrue($this->site->cron());
    $this->assertSame(['item', self::LATE], array_slice($this->stage->ended(), -2));
  }

  /**
   * A job's switch of user or database ends with that job.
   */
  public function testSwitchesEndWithTheJob(): void {
    $this->site->addSettings('$databases["other"] = $databases["default"]');
    $switch = 'php Drupal\Core\Database\Database::setActiveConnection("other"); Drupal::service("account_switcher")->switchTo(Drupal\user\Entity\User::load(1))';
    $look = 'php return [Drupal\Core\Database\Database::getConnection()->getKey(), (int) Drupal::currentUser()->id()]';
    $this->stage->setHook(self::HOOK, [
      $switch,
      'php Drupal::currentUser()->setAccount(Drupal\user\Entity\User::load(1))',
    ]);
    $this->stage->setHook(self::LATE, $look);
    $this->site->enqueue('a', ['id' => 'switch', 'do' => [$look, $switch, 'throw']]);
    $this->site->enqueue('b', ['id' => 'look', 'do' => $look]);
    $this->assertTrue($this->site->cron());
    $this->assertSame(array_fill(0, 3, ['default', 0]), $this->stage->notes());
  }

  /**
   * The address of the server that never answers.
   */
  private function silentUrl(): string {
    $this->silent = stream_socket_server('tcp://127.0.0.1:0');
    return 'http://' . stream_socket_get_name($this->silent, FALSE);
  }

  /**
   * Starts cron once, and waits for its end; or starts the supervisor.
   */
  private function trigger(string $trigger): void {
    match ($trigger) {
      'cron service' => $this->site->startCron()->wait(),
      'cron command' => $this->site->startCronCommand()->wait(),
      'drush', 'dr' => $this->site->start($trigger, 'cron')->wait(),
      'run' => $this->command('run')->wait(),
      'drain' => $this->command('drain', self::A)->wait(),
      'work' => $this->supervisor ??= $this->command('work'),
      'web' => $this->site->http()->getAsync($this->site->cronPath())->wait(FALSE),
    };
  }

}
