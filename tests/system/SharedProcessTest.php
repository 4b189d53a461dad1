<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Wait;
use PHPUnit\Framework\Attributes\DataProvider;

/**
 * Hooks share a process, as in core, until one has made it unfit.
 */
final class SharedProcessTest extends JobCommandTestCase {

  private const REMEMBER = 'php $GLOBALS["left"] = "in memory"';
  private const RECALL = 'php return $GLOBALS["left"] ?? "nothing"';

  /**
   * A run's hooks share a boot with the queues that it cannot see into.
   */
  public function testRun(): void {
    // So that the command keeps its Drupal, and supervises.
    $this->site->configure(['native' => FALSE]);
    $boots = "{$this->stage->directory}/boots";
    $this->site->addSettings("
      \$settings['queue_service_drucron_test:a'] = \$settings['queue_service_drucron_test:b'] = 'queue.drucron_test';
      str_contains(file_get_contents('/proc/self/cmdline'), 'bin/worker') && file_put_contents('$boots', 'x', FILE_APPEND)");
    $this->stage->setHook(self::HOOK, self::REMEMBER);
    $this->stage->setHook(self::LATE, self::RECALL);
    $jobs = $this->report(0, 'run');
    $this->assertSame(['in memory'], $this->stage->notes());
    $this->assertSame(['empty', 'empty'], [$jobs[self::A]['outcome'], $jobs[self::B]['outcome']]);
    $this->assertStringEqualsFile($boots, 'x');

    // Under a supervisor, a process that has worked items takes no other job.
    $this->site->enqueue('a', ['id' => 'one', 'do' => self::RECALL]);
    $this->site->enqueue('b', ['id' => 'other', 'do' => self::RECALL]);
    $this->report(0, 'run');
    $this->assertSame(['in memory', 'nothing'], $this->stage->notes('queue:'));
  }

  /**
   * A round keeps its process while a queue has the only worker, and no longer.
   */
  public function testRounds(): void {
    $this->site->configure(['hook_schedule' => '1s']);
    $enqueue = 'php Drupal::queue("drucron_test:a")->createItem("of hook")';
    $this->stage->setHook(self::HOOK, [self::RECALL, self::REMEMBER, $enqueue]);
    $this->stage->setHook(self::LATE, self::RECALL);
    $this->command('work', '--workers=1');
    Wait::until(fn () => count($this->stage->notes()) >= 6, 'three rounds');
    $this->assertSame(array_merge(...array_fill(0, 3, ['nothing', 'in memory'])), array_slice($this->stage->notes(), 0, 6));
    $this->awaitEnd('of hook');
    $this->assertNotContains($this->deliveries('of hook')[0]['pid'], array_column($this->deliveries(self::HOOK), 'pid'));
  }

  /**
   * What a hook does to its process, under which command.
   */
  public static function harms(): array {
    $harms = [
      'death' => ['kill'],
      'exit' => ['exit'],
      'time limit' => ['spin 60', [], ['time_limit' => '0.2s']],
      'slowness' => ['sleep 0.3', ['slow_after' => '0.2s']],
      'memory' => ['leak 300'],
      'open transaction' => ['php $GLOBALS["open"] = Drupal::database()->startTransaction()'],
    ];
    $cases = [];
    foreach (array_keys($harms) as $place => $harm) {
      foreach (['run', 'work'] as $parity => $command) {
        if (getenv('ALL_CASES') || ($place + (int) getenv('TEST_SEED')) % 2 === $parity) {
          $cases["$harm under $command"] = [$command, ...$harms[$harm]];
        }
      }
    }
    return $cases;
  }

  /**
   * A fresh process takes the rest, and no hook runs twice.
   *
   * @dataProvider harms
   */
  #[DataProvider('harms')]
  public function testFreshProcess(string $command, string $step, array $settings = [], array $options = []): void {
    $this->site->configure($settings, array_filter([self::HOOK => $options]));
    $this->stage->setHook(self::HOOK, [self::REMEMBER, $step]);
    $this->stage->setHook(self::LATE, self::RECALL);
    $this->command($command);
    Wait::until($this->site->cronLast(...), 'system.cron_last');
    $this->assertSame(['nothing'], $this->stage->notes());
    $this->assertSame([self::HOOK, self::LATE], $this->stage->started());
  }

  /**
   * The process asks before each hook whether the site is being worked on.
   */
  public function testMaintenanceBetweenHooks(): void {
    $this->stage->setHook(self::HOOK, 'php Drupal::state()->set("system.maintenance_mode", TRUE)');
    try {
      $this->report(5, 'run');
    }
    finally {
      $this->site->evaluate('Drupal::state()->delete("system.maintenance_mode")');
    }
    $this->assertSame([self::HOOK], $this->stage->started());
  }

  /**
   * Updates are noticed although the run before has found none.
   */
  public function testUpdatesAfterGoodRun(): void {
    $this->report(0, 'run');
    $this->withPendingUpdates(fn () => $this->assertEnds(4, 'updates are pending', $this->command('run')));
  }

}
