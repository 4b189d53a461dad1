<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Wait;

/**
 * A run's first job process is a fork of drucron:run, and as safe as any other.
 */
final class ForkedRunTest extends JobCommandTestCase {

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->requireMysql('elsewhere the command keeps its Drupal');
  }

  /**
   * While all goes well there is one boot, and no job's output in the report.
   */
  public function testOneBoot(): void {
    $this->site->enqueue('a', 'a1');
    $this->site->enqueue('b', 'b1');
    $noise = 'php print "noise"; passthru("echo more"); drupal_register_shutdown_function("print_r", "late")';
    $this->stage->setHook(self::HOOK, $noise);
    $boots = "{$this->stage->directory}/boots";
    $this->site->addSettings("file_put_contents('$boots', 'x', FILE_APPEND)");
    $run = $this->command('run', '--format=json');
    $this->assertSame('completed', json_decode($run->succeed(), TRUE, flags: JSON_THROW_ON_ERROR)['status']);
    $this->assertSame("noisemore\nlate", $run->errors());
    $this->assertStringEqualsFile($boots, 'x');
    $this->assertSame([self::HOOK, self::LATE, 'a1', 'b1'], $this->stage->ended());
    $this->assertCount(1, $pids = array_unique(array_column($this->stage->journal(), 'pid')));
    $this->assertNotContains($run->pid, $pids);
  }

  /**
   * The report has what the first process did, and what ended it.
   */
  public function testReportAfterDeath(): void {
    $this->stage->setHook(self::HOOK, 'throw');
    $killer = ['id' => 'killer', 'do' => 'kill', 'times' => 1];
    $this->site->enqueue('a', ...self::items('before', 3, 'sleep 0.002'), ...[$killer, 'after']);
    $this->site->enqueue('b', 'other');
    $jobs = $this->report(1, 'run');
    $outcomes = array_map(fn (string $job) => $jobs[$job]['outcome'], [self::HOOK, self::LATE, self::A, self::B]);
    $this->assertSame(['failed', 'succeeded', 'died', 'succeeded'], $outcomes);
    $this->assertNotEmpty($jobs[self::HOOK]['error']);
    $this->assertSame([5, 1], [$jobs[self::A]['succeeded'], $jobs[self::A]['failed']]);
    $this->assertStringContainsString('signal 9', $jobs[self::A]['error']);
    $this->assertSame(1, substr_count($this->site->log('cron'), 'Cron run completed'));
    $this->assertSame([], $this->site->sql('SELECT id FROM drucron_owner'));
  }

  /**
   * The fork and the command both outlast a restart of the database.
   */
  public function testDatabaseRestart(): void {
    $this->site->enqueue('a', ['id' => 'cut off', 'do' => 'wait go'], 'behind');
    $run = $this->command('run', '--format=json');
    $this->awaitStart('cut off');
    $this->site->database('down');
    $this->stage->cue('go');
    $this->site->database('up');
    $this->assertSame('completed', json_decode($run->succeed(), TRUE, flags: JSON_THROW_ON_ERROR)['status']);
    $this->assertSame(['cut off', 'behind'], $this->stage->started('queue:'));
    $this->assertSame([[], []], [$this->site->items('a'), $this->site->sql('SELECT id FROM drucron_owner')]);
  }

  /**
   * The rest is done beside a hook that hangs, and the command waits for it.
   */
  public function testHungHook(): void {
    $this->site->configure(['lock_timeout' => '3s']);
    $this->stage->setHook(self::HOOK, 'wait go');
    $this->site->enqueue('a', 'item');
    $run = $this->command('run');
    Wait::until($this->site->cronLast(...), $run->describe(...));
    $this->assertSame([TRUE, [self::LATE, 'item']], [$run->isRunning(), $this->stage->ended()]);
    $this->stage->cue('go');
    $this->assertEnds(1, 'the run went on without it', $run);
    $this->assertSame([self::HOOK, self::LATE, 'item'], $this->stage->started());
  }

  /**
   * An exit that hangs is shown, ended and reported.
   */
  public function testHungExit(): void {
    $this->site->configure(['lock_timeout' => '3s']);
    $this->stage->setHook(self::HOOK, 'php drupal_register_shutdown_function("sleep", 600)');
    $run = $this->command('run');
    Wait::until($this->site->cronLast(...), $run->describe(...));
    $pid = $this->deliveries(self::HOOK)[0]['pid'];
    Wait::until(fn () => $this->site->sql('SELECT 1 FROM drucron_owner WHERE run_lock IS NULL AND pid = ?', $pid), $run->describe(...));
    $this->assertEnds(1, 'was ended for taking too long', $run);
  }

  /**
   * The time limit is the run's, however many processes that has.
   */
  public function testTimeLimitAfterDeath(): void {
    $this->stage->setHook(self::HOOK, ['sleep 3', 'kill']);
    $jobs = $this->report(1, 'run', '--time-limit=3s');
    $this->assertSame(['died', 'not_reached'], [$jobs[self::HOOK]['outcome'], $jobs[self::LATE]['outcome']]);
    $this->assertContains(self::LATE, $this->site->evaluate('return Drupal::state()->get("drucron.unreached")'));
  }

  /**
   * A deployment during a hook gives the rest a fresh process.
   */
  public function testDeployment(): void {
    $deploy = 'php touch("sites/default/settings.php", time() - random_int(9, 1e6))';
    $this->stage->setHook(self::HOOK, [$deploy, 'sleep 0.11']);
    $this->report(0, 'run');
    $this->assertSame([self::HOOK, self::LATE], $this->stage->ended());
    $this->assertNotSame($this->deliveries(self::HOOK)[0]['pid'], $this->deliveries(self::LATE)[0]['pid']);
  }

  /**
   * A second signal ends it at once, and blames no item.
   */
  public function testSecondSignal(): void {
    $this->site->enqueue('a', ['id' => 'endless', 'do' => 'wait go'], 'behind');
    $run = $this->command('run');
    $this->awaitStart('endless');
    Wait::until(function () use ($run) {
      $run->signal(SIGINT);
      usleep(400000);
      return !$run->isRunning();
    }, 'the end of the command');
    $this->assertEnds(5, 'Interrupted', $run);
    $this->assertSame(['endless', 'behind'], array_keys($this->site->items('a')));

    $run = $this->command('run');
    $this->awaitStart('endless', 2);
    $this->assertSame([], $this->site->sql("SELECT 1 FROM drucron_failure WHERE item <> '' AND deaths > 0"));
    // The job's last run was cut short, so a supervisor has taken it over.
    $this->assertLeavesNoOrphan($run);
  }

  /**
   * The fork of a killed command finishes its item, and leaves.
   */
  public function testKilledCommand(): void {
    $this->site->enqueue('a', ['id' => 'endless', 'do' => 'wait go']);
    $run = $this->command('run');
    $this->awaitStart('endless');
    $this->assertSame([$this->deliveries('endless')[0]['pid']], Process::descendants($run->pid));
    $this->assertLeavesNoOrphan($run);
  }

  /**
   * Kills a command whose item waits, and lets that item end.
   */
  private function assertLeavesNoOrphan(Process $run): void {
    $orphans = Process::descendants($run->pid);
    $run->kill();
    $this->stage->cue('go');
    Wait::until(fn () => !array_filter($orphans, fn (int $pid) => @file_get_contents("/proc/$pid/cmdline")), 'the end of the orphans');
    $this->assertContains('endless', $this->stage->ended());
    $this->assertSame([], $this->site->sql('SELECT id FROM drucron_owner'));
  }

}
