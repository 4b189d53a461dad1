<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\SurvivalTrait;
use Drucron\Tests\System\Support\SystemTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * Signals, a freeze, and workers that fork, exec or use Fibers.
 */
final class DisturbancesTest extends SystemTestCase {

  use SurvivalTrait;

  /**
   * Tests that one signal lets the item finish, and that a second does not.
   */
  public function testSignals(): void {
    $hasDrush = is_dir("{$this->site->directory}/vendor/drush/drush");
    foreach ([SIGTERM, SIGINT, SIGHUP] as $signal) {
      $this->site->enqueue('a', ['id' => "item$signal", 'do' => "wait go$signal"], 'rest');
      $cron = $hasDrush && $signal === SIGTERM ? $this->site->start('drush', 'cron') : $this->site->startCron();
      $this->awaitStart("item$signal");
      $cron->interrupt($signal);
      $this->stage->cue("go$signal");
      $cron->wait();
      $this->assertContains("item$signal", $this->stage->ended(), $cron->describe());
      $this->assertSame(['rest' => 0], $this->site->items('a'));
      $this->assertUnlocked();
      $this->site->sql('DELETE FROM queue');
    }
    $this->assertSame('false', $cron->output());
    $this->assertSame(3, substr_count($this->site->log('cron'), 'Cron run was interrupted.'));
    $this->assertNull($this->site->cronLast());

    $this->site->enqueue('a', ['id' => 'cut short', 'do' => 'wait never', 'times' => 1]);
    $cron = $this->cronAt('cut short');
    Wait::until(fn () => $cron->signal(SIGTERM) ?? !$cron->isRunning());
    $this->assertSame(128 + SIGTERM, $cron->wait());
    if (!$this->isNative()) {
      $this->expireLeases();
    }
    $this->assertTrue($this->site->cron());
    $this->assertContains('cut short', $this->stage->ended());
    $this->assertStringContainsString('was asked to stop', $this->site->log());
    $this->assertStore('a');
  }

  /**
   * Tests that the signal handlers from before the run work after it.
   */
  public function testHandlersArePutBack(): void {
    $this->site->enqueue('a', ['id' => 'item', 'do' => 'kill ' . SIGTERM]);
    $this->assertSame([FALSE, [], [SIGTERM, SIGINT]], $this->site->evaluate('
      $seen = [];
      pcntl_async_signals(TRUE);
      foreach ([SIGTERM, SIGINT] as $signal) {
        pcntl_signal($signal, function ($signal) use (&$seen) { $seen[] = $signal; });
      }
      $results = [Drupal::service("cron")->run(), $seen];
      posix_kill(getmypid(), SIGTERM);
      posix_kill(getmypid(), SIGINT);
      return [...$results, $seen]'));
  }

  /**
   * Tests that Drush reacts to a signal after a run as it does without one.
   */
  public function testDrushHandlersArePutBack(): void {
    $this->requireCommand('drush');
    $signal = 'echo get_debug_type(pcntl_signal_get_handler(SIGTERM)); posix_kill(getmypid(), SIGTERM); sleep(20); echo "survived";';
    $without = $this->site->start('drush', 'php:eval', $signal);
    $with = $this->site->start('drush', 'php:eval', "Drupal::service('cron')->run(); $signal");
    $this->assertSame([$without->wait(), $without->output()], [$with->wait(), $with->output()]);
    $this->assertNotSame(128 + SIGTERM, $with->wait(), 'Drush has a handler.');
    $this->assertNotNull($this->site->value('SELECT job FROM drucron_history'));
  }

  /**
   * Tests a process that is taken for dead, and wakes.
   */
  public function testFreeze(): void {
    $this->site->configure(['dead_after' => '1s', 'lock_timeout' => $this->isNative() ? '15m' : '1s']);
    $hold = 'php $stage = Drupal\drucron_test\Stage::current(); while (!$stage->isCued((string) getmypid())) { usleep(5000); }';
    $this->site->enqueue('a', 'fast1', 'fast2', 'fast3', ['id' => 'held', 'do' => [$hold, 'requeue'], 'times' => 2], 'after');
    $frozen = $this->cronAt('held');
    $frozen->signal(SIGSTOP);
    $this->awaitAge(1.3);

    if (!$this->isNative()) {
      // Without a heartbeat it counts as stuck, and keeps its queue.
      $this->awaitRun();
      $this->stage->cue((string) $frozen->pid);
      $frozen->signal(SIGCONT);
      $this->assertSame('false', $frozen->succeed());
      $this->assertSame(['fast1', 'fast2', 'fast3', 'held'], $this->stage->started('queue:'));
      $this->assertSame(['held' => 0, 'after' => 0], $this->site->items('a'));
      return;
    }
    $heir = $this->cronAt('held', 2);
    $this->stage->cue((string) $frozen->pid);
    $frozen->signal(SIGCONT);
    $this->assertSame('false', $frozen->succeed());
    $this->assertGreaterThan(time(), $this->site->items('a')['held']);
    $this->assertEquals([$heir->pid], $this->site->column('SELECT pid FROM drucron_owner WHERE run_lock = 1'));
    $this->assertFalse($this->stockCron());
    $this->assertStringContainsString('another process took it for dead', $this->site->log('cron'));

    $this->stage->cue((string) array_column($this->stage->journal(), 'pid', 'id')['held']);
    $this->assertSame('true', $heir->succeed());
    $byFrozen = array_filter($this->stage->journal('start', 'queue:'), fn ($line) => $line['pid'] === $frozen->pid);
    $this->assertSame(['fast1', 'fast2', 'fast3', 'held'], array_column($byFrozen, 'id'));
    $this->assertCount(1, array_keys($this->stage->started(), 'after'));
  }

  /**
   * Tests workers that fork, exec, use Fibers and call cron.
   */
  public function testUnrulyWorkers(): void {
    $fork = fn (string $child) => "php if (!\$pid = pcntl_fork()) { $child; } pcntl_waitpid(\$pid, \$status); return 'forked'";
    $steps = [
      // A child that ends in good order would close Drupal's connection.
      'fork' => $fork('pcntl_exec("/bin/true")'),
      'shell' => 'php return exec("echo shell")',
      'fiber' => 'php $fiber = new Fiber(fn () => Fiber::suspend("fiber")); $said = $fiber->start(); $fiber->resume(); return $said',
      'forgotten' => 'php return (new Fiber(fn () => Fiber::suspend("forgotten")))->start()',
      'cron' => 'php return Drupal::service("cron")->run()',
      'cron in fiber' => 'php ($fiber = new Fiber(fn () => Drupal::service("cron")->run()))->start(); return $fiber->getReturn()',
      'fork and exit' => $fork('exit'),
    ];
    $ids = [];
    foreach ($steps as $id => $step) {
      array_push($ids, "$id 1", "$id 2", $id, "$id 3");
      $this->site->enqueue('a', "$id 1", "$id 2", ['id' => $id, 'do' => $step], "$id 3");
    }
    $this->assertTrue($this->site->cron());
    $this->assertSame($ids, $this->stage->started('queue:'), $this->site->log());
    $this->assertSame(['forked', 'shell', 'fiber', 'forgotten', FALSE, FALSE, 'forked'], $this->stage->notes());
    $this->assertSame([], $this->site->items('a'));
    $this->assertUnlocked();
    $this->assertStore('a');
  }

}
