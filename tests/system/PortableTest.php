<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\SurvivalTrait;
use Drucron\Tests\System\Support\SystemTestCase;

/**
 * What is left with another queue class, or with another lock service.
 */
final class PortableTest extends SystemTestCase {

  use SurvivalTrait;

  /**
   * Tests that a slow item keeps its lease, and that a killer is found.
   */
  public function testOtherQueueClass(): void {
    $this->site->addSettings('$settings["queue_default"] = "queue.drucron_test"');
    $this->site->configure(['max_deaths' => 1], queues: ['a' => 1, 'b' => 60]);
    $this->site->enqueue('a', ['id' => 'slow', 'do' => 'wait go']);
    $this->site->enqueue('b', ['id' => 'deadly', 'do' => 'kill'], 'behind');
    $cron = $this->cronAt('slow');
    $this->awaitAge(2.1);
    $this->assertSame([], $this->stockClaims('a'));
    $this->stage->cue('go');
    $this->assertSame(128 + SIGKILL, $cron->wait());

    $this->assertSame(1, $this->site->startCronCommand()->wait());
    $this->assertSame(['slow', 'deadly', 'behind', 'deadly'], $this->stage->started('queue:'));
    $this->assertGreaterThan(2e9, $this->site->items('b')['deadly']);
    $this->assertUnlocked();
    $this->assertStore('b', 'portable');
  }

  /**
   * Tests that the service's lock is released, renewed and inherited.
   */
  public function testOtherLockService(): void {
    file_put_contents($services = $this->stage->directory . '/lock.yml', 'services: { lock: { class: Drupal\drucron_test\OtherLock } }');
    $this->site->addSettings("\$settings['container_yamls'][] = '$services'");
    $this->site->configure(['lock_timeout' => '2s', 'max_deaths' => 1]);
    $this->site->enqueue('a', ['id' => 'fatal', 'do' => 'oom']);
    $this->site->startCron()->wait();
    $this->assertSame([], glob($this->stage->directory . '/lock-' . md5('cron')), 'Released after a fatal error.');

    $step = 'php Drupal\drucron_test\Stage::current()->isCued("hurry") || usleep(100000)';
    $this->site->enqueue('a', ...array_map(fn ($n) => ['id' => "step$n", 'do' => $step], range(1, 100)));
    $this->site->enqueue('a', ['id' => 'deadly', 'do' => 'kill'], 'behind');
    $cron = $this->cronAt('step22');
    $this->assertFalse($this->stockCron(), 'Renewed between items.');
    $this->assertSame([], $this->site->sql("SELECT * FROM semaphore WHERE name = 'cron'"));
    $this->stage->cue('hurry');
    $this->assertSame(128 + SIGKILL, $cron->wait());

    $this->assertTrue($this->site->cron());
    $this->assertContains('behind', $this->stage->ended());
    $this->assertStore('a');
  }

}
