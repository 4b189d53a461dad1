<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\SurvivalTrait;
use Drucron\Tests\System\Support\SystemTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * Items and runs that outlast their lease, their lock or their time limit.
 */
final class SlowJobsTest extends SystemTestCase {

  use SurvivalTrait;

  /**
   * Tests that an item blocked in one C call is delivered once.
   */
  public function testLeaseIsKept(): void {
    $this->requireMysql('the portable store cannot renew a lease');
    $this->site->configure(queues: ['a' => 1]);
    $pipe = $this->stage->directory . '/pipe';
    posix_mkfifo($pipe, 0600);
    $this->site->enqueue('a', ['id' => 'slow', 'do' => "php file_get_contents('$pipe')"], 'next');
    $cron = $this->cronAt('slow');
    $this->awaitAge(2.1);

    $this->assertSame(['next'], $this->stockClaims('a'));
    if (is_dir("{$this->site->directory}/vendor/drush/drush")) {
      $this->site->enqueue('a', 'for drush');
      $this->site->start('drush', 'queue:run', 'drucron_test:a')->succeed();
      $this->assertSame(['for drush'], $this->stage->ended('queue:'));
    }
    file_put_contents($pipe, '');
    $this->assertSame('true', $cron->succeed());
    $this->assertCount(1, array_keys($this->stage->started(), 'slow'));
    $this->assertSame([], $this->site->items('a'));
    $this->assertStore('a');
  }

  /**
   * Tests that collecting garbage spares the item of a late heartbeat.
   */
  public function testLeaseAfterOutage(): void {
    $this->requireMysql('it is about the heartbeat');
    $this->site->configure(queues: ['a' => 1]);
    $this->site->enqueue('a', ['id' => 'slow', 'do' => 'wait go']);
    $cron = $this->cronAt('slow');
    $cron->signal(SIGSTOP);
    Wait::until(fn () => $this->site->items('a')['slow'] < time());

    $this->site->enqueue('a', 'abandoned');
    $this->site->sql('UPDATE queue SET expire = 1 WHERE expire = 0');
    $this->assertSame(['abandoned'], $this->site->evaluate('
      $queue = Drupal::queue("drucron_test:a");
      $queue->garbageCollection();
      for ($ids = []; $item = $queue->claimItem(); $queue->deleteItem($item)) {
        $ids[] = $item->data["id"] ?? $item->data;
      }
      return $ids'));
    $cron->signal(SIGCONT);
    $this->stage->cue('go');
    $this->assertSame('true', $cron->succeed());
    $this->assertSame([], $this->site->items('a'));
  }

  /**
   * Tests that a run keeps its lock while it moves, and not once it is stuck.
   */
  public function testLockTimeout(): void {
    $this->site->configure(['lock_timeout' => '2s'], queues: ['a' => 120, 'b' => 15]);
    $step = 'php Drupal\drucron_test\Stage::current()->isCued("hurry") || usleep(100000)';
    $this->site->enqueue('a', ...array_map(fn ($n) => ['id' => "step$n", 'do' => $step], range(1, 300)));
    $this->site->enqueue('a', ['id' => 'stuck', 'do' => 'wait go'], 'behind');
    $first = $this->cronAt('step22');
    $this->assertFalse($this->site->cron());
    $this->assertFalse($this->stockCron());

    $this->stage->cue('hurry');
    $this->awaitStart('stuck');
    $this->site->enqueue('b', 'other');
    $this->awaitAge(2);
    $this->awaitRun();
    $this->assertSame(['stuck', 'drucron_test_cron', 'drucron_test_late_cron', 'behind', 'other'], array_slice($this->stage->started(), 302));
    $this->assertNotNull($this->site->cronLast());

    $this->stage->cue('go');
    $this->assertSame('false', $first->succeed());
    $this->assertSame([], $this->site->items('a'));
    $this->assertUnlocked();
    $this->assertStore('a');
  }

  /**
   * Tests that the next run skips a stuck hook, whose stack can be seen.
   */
  public function testStuckHook(): void {
    $this->site->configure(['lock_timeout' => '1s', 'slow_after' => '0.2s']);
    $this->stage->setHook('drucron_test_cron', 'wait secret');
    $this->site->enqueue('a', 'item');
    $first = $this->cronAt('drucron_test_cron');
    $owner = Wait::until(fn () => $this->site->sql('SELECT * FROM drucron_owner WHERE stack IS NOT NULL'))[0];
    $this->assertStringContainsString('Script::playHook()', $owner['stack']);
    $this->assertStringNotContainsString('secret', $owner['stack']);
    $this->assertGreaterThan(1e6, $owner['memory']);

    $this->awaitAge(1);
    $this->awaitRun();
    $this->stage->cue('secret');
    $this->assertSame('false', $first->succeed());
    $this->assertSame(['drucron_test_cron', 'drucron_test_late_cron', 'item'], $this->stage->started());
    $this->assertUnlocked();
  }

  /**
   * Tests that a time limit interrupts PHP code, and counts as a failure.
   */
  public function testTimeLimits(): void {
    $this->site->configure(jobs: [
      'drucron_test_cron' => ['time_limit' => '0.2s'],
      'queue:drucron_test:a' => ['time_limit' => '0.2s'],
    ]);
    $this->stage->setHook('drucron_test_cron', 'spin 50');
    $this->site->enqueue('a', ['id' => 'endless', 'do' => 'spin 50']);
    $this->site->enqueue('b', 'next');
    $this->assertTrue($this->site->cron());
    $this->assertSame(['drucron_test_late_cron', 'next'], $this->stage->ended());
    $this->assertSame(2, substr_count($this->site->log(), 'ran for longer than its time limit of 0.2 s'));
    $this->assertSame([['state' => 'failing', 'attempts' => '1']], $this->site->sql('SELECT state, attempts FROM drucron_failure'));
    $this->assertSame(['endless'], array_keys($this->site->items('a')));
  }

}
