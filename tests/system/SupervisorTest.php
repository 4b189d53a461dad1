<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Wait;
use Symfony\Component\Filesystem\Filesystem;

/**
 * Tests drucron:work, with real workers, signals and servers.
 */
final class SupervisorTest extends JobCommandTestCase {

  /**
   * Hooks run once a round, items as they arrive; no slow job is in the way.
   */
  public function testWork(): void {
    $this->site->addSettings('$settings["queue_service_drucron_test:c"] = "queue.drucron_test"');
    $this->site->configure(jobs: [self::LATE => ['schedule' => '1s'], self::B => ['schedule' => '1h']]);
    $this->stage->setHook(self::HOOK, 'wait go');
    $this->site->enqueue('b', ...self::items('b', 30, 'sleep 0.05'));
    $supervisor = $this->command('work');
    $this->awaitStart(self::HOOK);
    foreach (['a', 'c'] as $queue) {
      $this->site->enqueue($queue, "new $queue", ['id' => "delayed $queue", 'do' => 'delay 1', 'times' => 1]);
    }
    $this->awaitEnd('new a', 'new c', 'delayed a', 'delayed c', 'b30');
    $this->awaitStart(self::LATE, 2);
    $this->assertNull($this->site->cronLast());

    $this->stage->cue('go');
    Wait::until($this->site->cronLast(...), 'system.cron_last');
    $this->site->enqueue('b', 'not due');
    $this->site->enqueue('a', ['id' => 'in hand', 'do' => 'wait stop']);
    $this->awaitStart('in hand');
    $this->awaitStart(self::LATE, count($this->deliveries(self::LATE)) + 1);
    $workers = Process::descendants($supervisor->pid);
    $supervisor->signal(SIGTERM);
    $this->awaitOutput($supervisor, 'Stopping');
    $this->stage->cue('stop');
    $this->assertEnds(0, 'Stopped.', $supervisor);
    $this->assertSame([[], ['not due' => 0]], [$this->site->items('a'), $this->site->items('b')]);
    $this->assertCount(1, $this->deliveries(self::HOOK));
    $this->assertContains($this->deliveries('in hand')[0]['pid'], $workers);
    $this->assertSame([], array_filter($workers, self::isWorker(...)));
    $this->assertSame([], $this->site->sql('SELECT id FROM drucron_owner'));
  }

  /**
   * What cannot go on is left alone, and a buried item is still found.
   */
  public function testDoesNotSpin(): void {
    $this->site->configure(queues: [
      'a' => 15,
      'b' => 15,
      'c' => 15,
      'short' => 15,
      'manual' => NULL,
      'broken' => ['cron' => [], 'broken' => TRUE],
    ]);
    $this->site->enqueue('c', 'buried');
    $this->site->enqueue('manual', ...self::items('m', 300));
    $this->site->enqueue('a', ['id' => 'again', 'do' => 'requeue']);
    $this->site->enqueue('b', ['id' => 'down', 'do' => 'suspend']);
    $this->site->enqueue('short', ['id' => 'brief', 'do' => 'suspend 2', 'times' => 1]);
    $this->site->enqueue('broken', 'never');
    $this->command('work', '--no-hooks');
    $this->awaitEnd('buried', 'brief');
    $this->awaitStart('again', 5);

    [$first, $second] = $this->deliveries('brief');
    $this->assertGreaterThanOrEqual(2, $second['time'] - $first['time']);
    $this->assertLessThanOrEqual(self::FEW_TRIES, count($this->deliveries('again')));
    $this->assertCount(1, $this->deliveries('down'));
    $this->assertContains(substr_count($this->site->log('cron'), 'cannot be built'), [1, 2, 3]);
    $this->site->enqueue('a', 'behind');
    $this->awaitEnd('behind');
    $this->assertSame([], $this->stage->started('queue:drucron_test:manual'));
    $this->assertSame([[], NULL], [$this->deliveries(self::HOOK), $this->site->cronLast()]);
  }

  /**
   * A job process may crash, grow or ignore its time limit.
   */
  public function testReplacesWorkers(): void {
    $this->site->configure(jobs: [self::B => ['time_limit' => '0.2s']], queues: ['a' => 900, 'b' => 1, 'c' => NULL]);
    $this->site->enqueue('a', ['id' => 'poison', 'do' => 'kill'], ...self::items('a', 3));
    $this->site->enqueue('b', ['id' => 'deaf', 'do' => 'block 100', 'times' => 1]);
    $this->site->enqueue('c', [
      'id' => 'leak',
      'do' => ['php $GLOBALS["leak"] = str_repeat("x", 70 << 20)', 'sleep 0.15'],
    ], 'after');
    $supervisor = $this->command('work', '--no-hooks', '--memory-limit=64 MB', '--queues=drucron_test:a,drucron_test:b', '--queues=drucron_test:c');
    $this->awaitEnd('a3', 'deaf', 'after');
    Wait::until(fn () => $this->site->items('a')['poison'] > time() + 86400, 'the poison item to be set aside');

    [$second, $third] = array_slice($this->deliveries('poison'), -2);
    $this->assertGreaterThan(9, $third['time'] - $second['time']);
    $this->assertNotSame($this->deliveries('leak')[0]['pid'], $this->deliveries('after')[0]['pid']);
    $this->assertStringContainsString('time limit of 0.2 s, and its process was ended', $supervisor->output());
  }

  /**
   * Nothing is left of an earlier turn, which ends as a request does.
   */
  public function testFreshness(): void {
    $look = 'php $GLOBALS["turns"][] = 1; return [count($GLOBALS["turns"]), Drupal::state()->get("probe"), Drupal\user\Entity\User::load(1)->getInitialEmail(), time() - Drupal::time()->getRequestTime() < 5]';
    $atEnd = 'php drupal_register_shutdown_function("touch", "' . $this->stage->directory . '/cue-ended")';
    $supervisor = $this->command('work', '--no-hooks');
    foreach (['old@example.test', 'new@example.test'] as $value) {
      $this->site->evaluate('Drupal::state()->set("probe", $args[0]); Drupal\user\Entity\User::load(1)->set("init", $args[0])->save()', $value);
      $this->site->enqueue('a', ['id' => $value, 'do' => [$look, $atEnd]]);
      Wait::until(fn () => $this->stage->isCued('ended'), 'the shutdown function');
      unlink("{$this->stage->directory}/cue-ended");
      $this->assertSame([1, $value, $value, TRUE], current(array_slice($this->stage->notes(), -1)));
      Wait::until(fn () => count(Process::descendants($supervisor->pid)) === 1, 'the fork server to be alone');
    }
  }

  /**
   * A release's code waits for its updates, and the old one may be deleted.
   */
  public function testSymlinkedRelease(): void {
    $link = "{$this->stage->directory}/current";
    $release = function (string $name) use ($link): string {
      // Of links to the site's files, but for the module.
      $folder = "{$this->site->directory}/release-$name";
      (new Filesystem())->remove($folder);
      (new Filesystem())->mirror(dirname(self::BIN, 2), "$folder/web/modules/contrib/drucron");
      foreach (['', '/web', '/web/modules', '/web/modules/contrib'] as $level) {
        foreach (array_diff(scandir($this->site->directory . $level), scandir($folder . $level), ['release-old']) as $file) {
          if (!str_starts_with($file, 'release-')) {
            symlink("{$this->site->directory}$level/$file", "$folder$level/$file");
          }
        }
      }
      if ($name === 'new') {
        file_put_contents("$folder/web/modules/contrib/drucron/drucron.install", 'function drucron_update_99999() {}', FILE_APPEND);
      }
      symlink($folder, "$link-next");
      rename("$link-next", $link);
      return $folder;
    };
    $old = $release('old');
    $this->site->forgetContainers();
    $supervisor = $this->site->start('php', "$link/web/modules/contrib/drucron/bin/drucron", "--root=$link/web", 'drucron:work', '--no-hooks');
    $this->site->enqueue('a', 'before');
    $this->awaitEnd('before');
    Wait::until(fn () => !$this->site->sql('SELECT id FROM drucron_owner'), 'the end of the turn');

    $new = $release('new');
    $this->site->enqueue('a', ['id' => 'after', 'do' => 'php return Drupal::root()']);
    $this->awaitOutput($supervisor, 'Paused: Database updates are pending.');
    (new Filesystem())->remove($old);
    $this->assertSame(['before'], $this->stage->started());
    $setVersion = fn (int $version) => $this->site->sql("UPDATE key_value SET value = ? WHERE collection = 'system.schema' AND name = 'drucron'", serialize($version));
    $version = (int) substr($this->site->value("SELECT value FROM key_value WHERE collection = 'system.schema' AND name = 'drucron'"), 2);
    $setVersion(99999);
    $this->site->forgetContainers();
    try {
      $this->awaitEnd('after');
      $supervisor->signal(SIGTERM);
      $this->assertEnds(0, 'Stopped.', $supervisor);
    }
    finally {
      $setVersion($version);
      $this->site->forgetContainers();
    }
    $this->assertStringNotContainsString('rror', $supervisor->output() . $supervisor->errors());
    (new Filesystem())->remove($new);
  }

  /**
   * Neither requeues nor deaths nor hangs keep healthy items waiting.
   */
  public function testBadItemsAhead(): void {
    $this->site->configure(['lock_timeout' => '2s', 'slow_after' => '0.5s']);
    $this->site->enqueue('a', ...self::items('again', 30, 'requeue'), ...['behind requeues']);
    $this->site->enqueue('b', ...array_map(fn ($n) => ['id' => "b$n", 'do' => $n % 100 === 50 ? 'exit' : []], range(1, 1000)));
    $this->site->enqueue('c', ...self::items('hung', 2, 'wait never'), ...['behind hangs']);
    $this->command('work', '--no-hooks');
    $this->awaitEnd('behind requeues', 'b1000', 'behind hangs');
    $this->assertLessThanOrEqual(self::FEW_TRIES, count($this->deliveries('again1')));
    $this->assertCount(990, array_unique($this->stage->ended(self::B)));
    $this->assertSame(['hung1', 'hung2', 'behind hangs'], $this->stage->started('queue:drucron_test:c'));
    $this->assertGreaterThanOrEqual(time(), $this->site->items('c')['hung1']);
  }

  /**
   * The items that share a batch with a slow one go to another worker.
   */
  public function testSlowItemInBatch(): void {
    $this->site->configure(jobs: [self::A => ['concurrency' => 2]]);
    $this->site->enqueue('a', ...self::items('before', 40), ...self::items('slow', 1, 'wait go'), ...self::items('after', 40));
    $this->command('work', '--no-hooks', '--workers=2');
    $this->awaitEnd(...array_column(self::items('after', 40), 'id'));
    $this->stage->cue('go');
    Wait::until(fn () => $this->site->items('a') === [], 'an empty queue');
    $this->assertCount(81, $this->stage->started());
    $store = fn () => $this->site->value('SELECT store FROM drucron_history WHERE job = ?', self::A);
    Wait::until($store, 'the history');
    $this->assertSame($this->isNative() ? 'native' : 'portable', $store());
  }

  /**
   * It pauses while the site is being worked on, and system.cron_last shows it.
   */
  public function testPauses(): void {
    $this->site->enqueue('a', 'first');
    $this->withPendingUpdates(function () use (&$supervisor) {
      $supervisor = $this->command('work', '--workers=1');
      $this->awaitOutput($supervisor, 'Paused: Database updates are pending.');
      $this->assertSame([[], NULL], [$this->stage->started(), $this->site->cronLast()]);
    });
    $this->awaitEnd('first', self::HOOK);
    Wait::until($this->site->cronLast(...), 'system.cron_last');
    $this->inMaintenance(function () use ($supervisor) {
      $this->site->enqueue('a', 'second');
      $this->awaitOutput($supervisor, 'Paused: The site is in maintenance mode.');
      $this->assertSame(['second' => 0], $this->site->items('a'));
    });
    $this->awaitEnd('second');
  }

  /**
   * A second signal ends it at once, and blames no item.
   */
  public function testSecondSignal(): void {
    $this->site->enqueue('a', ['id' => 'endless', 'do' => 'wait never']);
    $supervisor = $this->command('work', '--workers=1', '--no-hooks');
    $this->awaitStart('endless');
    $supervisor->signal(SIGINT);
    Wait::until(function () use ($supervisor) {
      usleep(400000);
      $supervisor->signal(SIGINT);
      return !$supervisor->isRunning();
    }, 'the end of the supervisor');
    $this->assertFalse(self::isWorker($this->deliveries('endless')[0]['pid']));
    $this->assertSame([], $this->site->sql('SELECT job FROM drucron_failure'));
    $this->assertSame(['endless'], array_keys($this->site->items('a')));
  }

  /**
   * Of three on one database, one is killed: no turn doubles, no item is lost.
   */
  public function testThreeSupervisors(): void {
    $this->site->configure(jobs: [self::LATE => ['schedule' => '2s'], self::B => ['concurrency' => 3]]);
    $this->stage->setHook(self::LATE, 'php return (int) Drupal::database()->query("SELECT [mark] FROM {drucron_schedule} WHERE [job] = \'' . self::LATE . '\'")->fetchField()');
    $supervisors = array_map(fn () => $this->command('work'), range(1, 3));
    $this->awaitEnd(self::HOOK);
    $alone = self::items('a', 150, 'sleep 0.01');
    $alone[19]['do'] = 'wait killed';
    $this->site->enqueue('a', ...$alone);
    $this->site->enqueue('b', ...$shared = self::items('b', 300, 'sleep 0.01'));
    $this->awaitStart('a20');
    $pid = $this->deliveries('a20')[0]['pid'];
    $victim = current(array_filter($supervisors, fn ($supervisor) => in_array($pid, Process::descendants($supervisor->pid), TRUE)));
    $orphans = Process::descendants($victim->pid);
    $victim->kill();
    $this->stage->cue('killed');
    Wait::until(fn () => !array_filter($orphans, self::isWorker(...)), 'the orphans to end');

    $this->awaitEnd(...array_column([...$alone, ...$shared], 'id'));
    $this->awaitStart(self::LATE, count($this->deliveries(self::LATE)) + 1);
    $this->assertSame(array_column($alone, 'id'), $this->stage->started(self::A));
    $this->assertCount(300, $this->stage->started(self::B));
    $this->assertCount(1, $this->deliveries(self::HOOK));
    $marks = $this->stage->notes(self::LATE);
    $this->assertNotEmpty($marks);
    foreach (array_slice($marks, 1) as $index => $mark) {
      $this->assertGreaterThanOrEqual($marks[$index] + 2, $mark);
    }
  }

  /**
   * It outlasts the database.
   */
  public function testDatabaseRestart(): void {
    if ($this->site->env['DB_KIND'] === 'sqlite') {
      $this->markTestSkipped('SQLite has no server.');
    }
    $supervisor = $this->command('work', '--no-hooks');
    $this->site->enqueue('a', 'before');
    Wait::until(fn () => $this->site->items('a') === [], 'the item to be deleted');
    $this->site->database('down');
    try {
      $this->awaitOutput($supervisor, 'The database does not answer');
    }
    finally {
      $this->site->database('up');
    }
    $this->site->enqueue('a', 'after');
    $this->awaitEnd('after');
    $this->assertSame(['before', 'after'], $this->stage->started());
  }

}
