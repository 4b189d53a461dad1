<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\SurvivalTrait;
use Drucron\Tests\System\Support\SystemTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * Processes that die, and hooks and items that kill them or keep failing.
 */
final class DeathsTest extends SystemTestCase {

  use SurvivalTrait;

  /**
   * Tests kill -9, a segfault and a lost host.
   */
  public function testSuddenDeath(): void {
    $this->site->configure(['dead_after' => '1s', 'lock_timeout' => $this->isNative() ? '15m' : '2s']);
    foreach (['killed' => SIGKILL, 'crashed' => SIGSEGV, 'lost' => SIGKILL] as $id => $signal) {
      $this->stage->clear();
      // Work that takes over 1 ms is never repeated.
      $before = array_map(fn ($n) => ['id' => "before$n", 'do' => 'sleep 0.002'], range(1, 10));
      $this->site->enqueue('a', ...$before, ...[['id' => $id, 'do' => "kill $signal", 'times' => 1], 'after1', 'after2']);
      $this->assertSame(128 + $signal, $this->site->startCron()->wait());

      if ($id === 'lost') {
        // Another host cannot see the process's shared memory.
        $this->assertCount(1, $memory = glob('/dev/shm/*' . $this->site->value('SELECT id FROM drucron_owner')));
        unlink($memory[0]);
        Wait::until(fn () => $this->site->value('SELECT beat + patience FROM drucron_owner') < microtime(TRUE) * 1000);
      }
      $this->assertTrue($this->site->cron(), $id);
      $this->assertSame([...array_column($before, 'id'), $id, 'after1', 'after2', $id], $this->stage->started('queue:'));
      $this->assertSame([], $this->site->items('a'));
      $this->assertUnlocked($id);
    }
    $this->assertSame(3, substr_count($this->site->log(), 'was killed, crashed or stopped responding'));
    $this->assertStore('a');
  }

  /**
   * Tests that a process which PHP ends cleans up, and has the rest done.
   */
  public function testEndings(): void {
    $errors = [
      'exit 3' => 'exit',
      'oom' => 'Allowed memory size',
      'fatal' => 'Cannot redeclare',
      'timeout' => 'Maximum execution time',
    ];
    $before = array_map(fn ($n) => "before$n", range(1, 50));
    foreach ($errors as $step => $error) {
      // The worker's own write must not outlive it.
      $write = 'php $GLOBALS["held"] = Drupal::database()->startTransaction(); Drupal::queue("drucron_test:b")->createItem("half done")';
      $deadly = ['id' => 'deadly', 'do' => $step === 'oom' ? [$write, $step] : $step];
      $this->site->enqueue('a', ...$before, ...[$deadly, 'after']);
      $cron = $this->site->startCronCommand();
      $this->assertSame($step === 'exit 3' ? 3 : 255, $cron->wait(), $cron->describe());

      $this->assertSame(['deadly' => 0], $this->site->items('a'), $cron->describe());
      $this->assertSame([], $this->site->items('b'));
      $this->assertUnlocked($step);
      $item = $this->site->value('SELECT MIN(item_id) FROM queue');
      $this->assertStringContainsString($error, $this->site->value("SELECT error FROM drucron_failure WHERE item = ? AND state = 'suspect'", $item));
      $this->assertMatchesRegularExpression("/Item $item of queue:drucron_test:a ended its process: .*$error/", $this->site->log('cron'));
      $this->site->sql('DELETE FROM queue');
      $this->site->sql('DELETE FROM drucron_failure');
    }
    $this->assertStore('a');
  }

  /**
   * Tests that a deadly item runs last, and is set aside after three deaths.
   */
  public function testDeadlyItem(): void {
    foreach (['exit', 'kill'] as $step) {
      if ($step !== 'exit') {
        $this->site->reset();
      }
      $this->site->enqueue('a', ['id' => 'deadly', 'do' => $step], 'behind');
      $this->site->enqueue('b', 'other');
      for ($runs = 0; $runs < 6 && $this->site->items('a')['deadly'] < 2e9; $runs++) {
        if (!$this->isNative()) {
          $this->expireLeases();
        }
        $this->site->startCron()->wait();
      }
      $this->assertEqualsCanonicalizing(['behind', 'other'], $this->stage->ended('queue:'));
      $this->assertGreaterThan(2e9, $this->site->items('a')['deadly']);
      $this->assertSame([['state' => 'aside', 'deaths' => '3']], $this->site->sql("SELECT state, deaths FROM drucron_failure WHERE item <> ''"));
    }
  }

  /**
   * Tests that a deadly hook runs last until it has recovered.
   */
  public function testDeadlyHook(): void {
    [$first, $late] = ['drucron_test_cron', 'drucron_test_late_cron'];
    $this->stage->setHook($first, 'oom', 2);
    $this->site->enqueue('a', 'item');
    $this->site->startCronCommand()->wait();
    $this->assertUnlocked();
    $this->assertMatchesRegularExpression("/The job $first ended its process.*Allowed memory size/", $this->site->log('cron'));
    $this->site->startCronCommand()->wait();
    $this->assertNotNull($this->site->cronLast());
    $this->assertTrue($this->site->cron());
    $this->assertTrue($this->site->cron());
    $this->assertSame([$first, $late, 'item', $late, $first, $late, $first, $first, $late], $this->stage->started());
  }

  /**
   * Tests an item that keeps throwing, and one that cannot be read.
   */
  public function testBadItems(): void {
    $this->site->configure(['prompt_attempts' => 1]);
    $this->site->sql("INSERT INTO queue (name, data, expire, created) VALUES ('drucron_test:b', 'garbage', 0, 0)");
    $this->site->enqueue('b', FALSE);
    $this->site->enqueue('a', ['id' => 'bad', 'do' => 'throw']);
    foreach ([15, 60, 120] as $delay) {
      $earliest = time() + $delay;
      $this->assertTrue($this->site->cron());
      $this->assertContains($this->site->items('a')['bad'], range($earliest, time() + $delay));
      $this->expireLeases();
    }
    $this->assertSame(['bad', 'false', 'bad', 'bad'], $this->stage->started('queue:'));
    $this->assertSame(['garbage'], array_keys($this->site->items('b')));
    $this->assertSame(['failing', 'aside'], $this->site->column('SELECT state FROM drucron_failure ORDER BY job'));
    $this->assertStore('a');
  }

}
