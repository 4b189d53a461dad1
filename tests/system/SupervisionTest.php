<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Wait;
use PHPUnit\Framework\Attributes\TestWith;
use Symfony\Component\Filesystem\Filesystem;

/**
 * A job process is watched from its fork to its exit, with all that it starts.
 */
final class SupervisionTest extends JobCommandTestCase {

  /**
   * Code that hangs before or after a job's calls is ended, and on record.
   */
  public function testHangsOutsideCalls(): void {
    $atExit = [
      'terminate' => 'php Drupal::service("event_dispatcher")->addListener("kernel.terminate", fn () => sleep(90))',
      'destructor' => 'php $GLOBALS["kept"] = new class { function __destruct() { sleep(90); } }',
      'shutdown' => 'php register_shutdown_function(fn () => sleep(90))',
    ];
    $queues = ['constructor' => ['cron' => ['time' => 15], 'broken' => 'hang'], 'claim' => 15] + array_map(fn () => 15, $atExit);
    $ids = array_map(fn ($name) => "queue:drucron_test:$name", array_keys($queues));
    $this->site->addSettings('
      $settings["queue_service_drucron_test:claim"] = "queue.drucron_test";
      if (!class_exists("Sleeper")) { class Sleeper { function __wakeup() { sleep(90); } } }');
    $this->site->configure([], array_fill_keys($ids, ['time_limit' => '1s']), $queues);
    $this->site->enqueue('constructor', 'never');
    $this->site->sql("INSERT INTO queue (name, data, expire, created) VALUES ('drucron_test:claim', ?, 0, 0)", 'O:7:"Sleeper":0:{}');
    foreach ($atExit as $name => $step) {
      $this->site->enqueue($name, ['id' => $name, 'do' => $step]);
    }

    $jobs = $this->report(1, 'run', '--workers=5', ...$ids);
    foreach ($ids as $id) {
      $this->assertContains($jobs[$id]['outcome'], ['failed', 'died'], $id);
      $this->assertStringContainsString("$id ran for longer than its time limit of 1 s", $this->site->log('cron'));
      $this->assertNotNull($this->site->value("SELECT id FROM drucron_history WHERE job = ? AND outcome IN ('failed', 'died')", $id), $id);
    }
    $this->assertEqualsCanonicalizing(array_keys($atExit), $this->stage->started('queue:'));
    $this->assertSame(['drucron_test:claim', 'drucron_test:constructor'], $this->site->column('SELECT name FROM queue ORDER BY name'));
    $this->assertSame([], $this->site->sql('SELECT * FROM drucron_owner'));
  }

  /**
   * Status shows a process that is slow to exit, and other jobs go on.
   */
  public function testSlowExit(): void {
    $this->site->configure(['slow_after' => '0.2s']);
    $linger = 'php register_shutdown_function(fn () => (new Drupal\drucron_test\Script(Drupal\drucron_test\Stage::current(), "", "exit"))->play(["do" => "wait exit"]))';
    $this->site->enqueue('a', ['id' => 'lingers', 'do' => $linger]);
    $work = $this->command('work', '--workers=1', '--no-hooks');
    $this->awaitEnd('lingers');
    $pid = $this->deliveries('lingers')[0]['pid'];
    $this->site->enqueue('b', 'other');
    $this->awaitEnd('other');
    Wait::until(fn () => $this->site->value('SELECT job FROM drucron_owner WHERE pid = ? AND slot IS NULL', $pid) === self::A, 'its row');
    $this->assertMatchesRegularExpression('/Running.*' . self::A . '/s', $this->command('status')->succeed());
    $this->stage->cue('exit');
    $work->signal(SIGTERM);
    $work->succeed();
    $this->assertSame([], $this->site->sql('SELECT * FROM drucron_owner'));
    $this->assertSame(['succeeded'], $this->site->column('SELECT outcome FROM drucron_history WHERE job = ?', self::A));
  }

  /**
   * A job's programs end with it, but for those that a healthy job leaves.
   */
  public function testPrograms(): void {
    $this->site->configure([], [self::A => ['time_limit' => '1s']]);
    $detach = 'php return (int) exec("sleep 90 >/dev/null 2>&1 & echo $!")';
    $open = 'php $GLOBALS["kept"] = proc_open(["sleep", "90"], [], $pipes); return proc_get_status($GLOBALS["kept"])["pid"]';
    $triggers = [
      'run' => [fn () => $this->command('run'), $detach],
      'cron command' => [$this->site->startCronCommand(...), $detach],
      'script' => [$this->site->startCron(...), $open],
    ];
    foreach ($triggers as $name => [$trigger, $start]) {
      $ends = $name === 'script' ? ['sleep 90'] : ['kill 9', 'exit', ...($name === 'run' ? ['sleep 90'] : [])];
      $this->stage->clear();
      $this->site->sql('DELETE FROM queue');
      $this->site->sql('DELETE FROM drucron_failure');
      $this->site->enqueue('a', ...array_map(fn ($end) => ['id' => $end, 'do' => [$start, $end], 'times' => 1], $ends));
      $trigger()->wait();
      $this->assertCount(count($ends), $this->stage->notes(), $name);
      Wait::until(fn () => !array_filter($this->stage->notes(), self::isAlive(...)), "the end of the programs under $name");
    }

    $this->stage->clear();
    $this->site->enqueue('b', ['id' => 'healthy', 'do' => $detach]);
    $this->command('run', self::B)->succeed();
    [$pid] = $this->stage->notes();
    $this->assertTrue(self::isAlive($pid));
    $this->assertSame([], preg_grep('/^socket:/', array_map(readlink(...), glob("/proc/$pid/fd/*"))));
    posix_kill($pid, SIGKILL);
  }

  /**
   * The cron command does the rest once, and is one process to its caller.
   */
  public function testCronCommand(): void {
    $this->stage->setHook(self::LATE, 'php return Drupal::time()->getRequestTime()');
    $this->site->enqueue('a', ['id' => 'deadly', 'do' => ['sleep 1', 'kill 11'], 'times' => 1], 'behind');
    $this->site->enqueue('b', 'other');
    $this->assertSame(128 + SIGSEGV, $this->site->startCronCommand()->wait());
    $this->assertEqualsCanonicalizing([self::HOOK, self::LATE, 'deadly', 'deadly', 'behind', 'other'], $this->stage->started());
    $this->assertSame($this->stage->notes(), [$this->site->cronLast()]);
    $this->assertSame(1, substr_count($this->site->log('cron'), 'Cron run completed.'));

    foreach ([SIGQUIT, SIGKILL] as $signal) {
      $this->site->enqueue('a', ['id' => "held$signal", 'do' => "wait go$signal"], "left$signal");
      $cron = $this->site->startCronCommand();
      $this->awaitStart("held$signal");
      $cron->signal($signal);
      $pid = $this->deliveries("held$signal")[0]['pid'];
      if ($signal === SIGQUIT) {
        Wait::until(fn () => $this->site->value('SELECT stopping FROM drucron_owner') || !$this->isNative(), 'the stop');
        $this->stage->cue("go$signal");
      }
      $this->assertSame($signal === SIGQUIT ? 1 : 128 + SIGKILL, $cron->wait(), $cron->describe());
      Wait::until(fn () => !self::isAlive($pid), 'the end of its first process');
      $this->assertSame($signal === SIGQUIT ? ["left$signal"] : ["held$signal", "left$signal"], array_keys($this->site->items('a')));
      $this->site->sql('DELETE FROM queue');
    }
  }

  /**
   * The cron command keeps its locks on files, and fails while a job dies.
   */
  public function testCronCommandFilesAndExitCode(): void {
    $file = "{$this->stage->directory}/file";
    $this->site->addSettings("if (str_ends_with(\$_SERVER['SCRIPT_FILENAME'], 'script.php') && !isset(\$GLOBALS['own'])) {
      \$GLOBALS['own'] = [new PDO('sqlite:$file.sqlite'), fopen('$file.lock', 'c')];
      \$GLOBALS['own'][0]->exec('PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS t (a)');
      flock(\$GLOBALS['own'][1], LOCK_EX);
    }");
    $this->site->startCronCommand()->succeed();
    $this->assertSame(["$file.sqlite"], glob("$file.sqlite*"));

    $this->stage->setHook(self::HOOK, 'kill 9');
    $this->stage->setHook(self::LATE, "php return flock(fopen('$file.lock', 'c'), LOCK_EX | LOCK_NB) ? 'free' : 'held'");
    $this->assertSame(128 + SIGKILL, $this->site->startCronCommand()->wait());
    $this->assertSame(['held'], $this->stage->notes());
    $this->assertSame(1, $this->site->startCronCommand()->wait());
    $this->stage->setHook(self::HOOK, 'sleep 0');
    $this->site->startCronCommand()->succeed();
  }

  /**
   * A cron command that has a thread does not fork, and is supervised too.
   */
  public function testCronCommandWithThread(): void {
    $this->site->addSettings('str_ends_with($_SERVER["SCRIPT_FILENAME"], "script.php") && Drucron\Process::followParent(posix_getppid(), 1)');
    $this->stage->setHook(self::HOOK, 'php return basename(trim(file_get_contents("/proc/self/cmdline")))');
    $this->site->enqueue('a', ['id' => 'deadly', 'do' => 'kill 9', 'times' => 1], 'behind');
    $this->site->startCronCommand()->succeed();
    $this->assertEqualsCanonicalizing([self::HOOK, self::LATE, 'deadly', 'behind'], $this->stage->ended());
    $this->assertSame(['worker'], $this->stage->notes());
  }

  /**
   * A script whose job is blocked past its limit ends with an error code.
   */
  public function testBlockedScript(): void {
    $this->site->configure([], [self::HOOK => ['time_limit' => '0.1s']]);
    $this->stage->setHook(self::HOOK, 'block 90');
    $this->assertEnds(124, 'ran for longer than its time limit', $this->site->startCron());
  }

  /**
   * Items that print are done when the reader has gone, or has stalled.
   */
  public function testReaderOfTheOutput(): void {
    $print = 'php echo str_repeat("x", 300000); exec("echo from a program >&2", result_code: $code); return $code';
    foreach (['gone' => SIGQUIT, 'stalled' => SIGWINCH] as $reader => $signal) {
      $this->stage->clear();
      $this->site->enqueue('a', ...self::items($reader, 3, $print));
      // Without a terminal, which might be the one to send SIGWINCH.
      $site = $this->site->directory;
      $command = ['setsid', "$site/php", self::BIN, "--root=$site/web", 'drucron:work', '-v'];
      $state = [];
      $work = proc_open($command, [['file', '/dev/null', 'r'], ['pipe', 'w'], ['redirect', 1]], $pipes);
      try {
        if ($reader === 'gone') {
          fclose($pipes[1]);
        }
        $this->awaitEnd("{$reader}1", "{$reader}2", "{$reader}3");
        proc_terminate($work, $signal);
        Wait::until(function () use ($work, &$state) {
          return !($state = proc_get_status($work))['running'];
        }, "the supervisor's end");
        $this->assertSame([0, [0, 0, 0], []], [$state['exitcode'], $this->stage->notes(), $this->site->items('a')], $reader);
      }
      finally {
        proc_terminate($work, SIGKILL);
      }
    }
  }

  /**
   * A supervisor whose release has been deleted says so, and exits.
   *
   * A module that is linked into the release outlasts it.
   *
   * @testWith [false]
   *           [true]
   */
  #[TestWith([FALSE])]
  #[TestWith([TRUE])]
  public function testDeletedRelease(bool $isLinked): void {
    // Drupal 10 keeps its root in the cached container.
    $this->site->addSettings('$settings["deployment_identifier"] = $app_root');
    mkdir($release = "{$this->site->directory}/release-" . hrtime(TRUE));
    foreach (['env', 'db', basename($this->stage->directory)] as $name) {
      symlink("{$this->site->directory}/$name", "$release/$name");
    }
    // Without its composer.json, Drush 12 hands over to the site around it.
    $parts = array_map(fn (string $name) => "{$this->site->directory}/$name", ['web', 'vendor', 'composer.json']);
    (new Process(['cp', '-al', ...$parts, $release]))->succeed();
    $module = "$release/web/modules/contrib/drucron";
    if (!$isLinked) {
      unlink($module);
      (new Filesystem())->mirror(dirname(self::BIN, 2), $module);
    }
    $drush = "$release/vendor/drush/drush/drush.php";
    $console = is_file($drush) ? $drush : "$module/bin/drucron";
    $arguments = [$console, "--root=$release/web", '--uri=https://example.test', 'drucron:work', '--no-hooks', '-v'];
    $stopped = $this->site->start('php', ...$arguments);
    $left = $this->site->start('php', ...$arguments);
    foreach ([$stopped, $left] as $work) {
      $this->awaitOutput($work, 'Working');
    }
    $this->site->enqueue('a', 'before');
    $this->awaitEnd('before');
    Wait::until(fn () => count([...Process::descendants($stopped->pid), ...Process::descendants($left->pid)]) === 2, 'only the fork servers');

    rename($release, "$release.gone");
    $stopped->signal(SIGTERM);
    $this->site->enqueue('a', 'after');
    $this->assertEnds(0, 'Stopped.', $stopped);
    $this->assertEnds(4, 'bin/worker has been deleted', $left);
    $this->assertDoesNotMatchRegularExpression('/Fatal|Uncaught|Warning: include/', $stopped->describe() . $left->describe());
    (new Process(['rm', '-rf', "$release.gone"]))->succeed();
  }

  /**
   * Whether a process exists, and is no zombie.
   */
  private static function isAlive(int $pid): bool {
    return (string) @file_get_contents("/proc/$pid/cmdline") !== '';
  }

}
