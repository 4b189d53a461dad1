<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * Under drucron:work, hooks keep the order, items and pace that core gave them.
 */
final class HooksTest extends JobCommandTestCase {

  /**
   * The next hook and the hook's own items wait, under both supervisors.
   */
  public function testOrderAndItems(): void {
    $this->site->addSettings('$settings["queue_service_drucron_test:c"] = "queue.drucron_test"');
    $this->stage->setHook(self::HOOK, [
      'php $a = Drupal::queue("drucron_test:a"); $a->createItem("own"); $a->deleteItem($item = $a->claimItem()); return $item->data',
      'php Drupal::queue("drucron_test:a")->createItem("of hook"); Drupal::queue("drucron_test:c")->createItem("of hook too"); return "queued"',
      'wait go',
    ]);
    $this->command('work');
    $this->command('work');
    Wait::until(fn () => $this->stage->notes() === ['own', 'queued'], 'the hook to queue');
    // Other backends are counted once a second.
    $this->site->enqueue('a', ['id' => 'of visitor', 'do' => 'sleep 1.5']);
    $this->awaitEnd('of visitor');
    $this->assertSame([self::HOOK, 'of visitor'], $this->stage->started());

    $this->stage->cue('go');
    $this->awaitEnd('of hook', 'of hook too', self::LATE);
    Wait::until($this->site->cronLast(...), 'system.cron_last');
    $this->assertCount(5, $this->stage->started());
  }

  /**
   * Queues are worked while hooks have every worker, and after one is killed.
   */
  public function testBusyAndKilledHooks(): void {
    $this->site->configure(['slow_after' => '1h'], [self::LATE => ['schedule' => '1h']]);
    $this->stage->setHook(self::HOOK, ['php Drupal::queue("drucron_test:a")->createItem("of hook")', 'wait go', 'kill']);
    $this->stage->setHook(self::LATE, 'wait never');
    $this->command('work', '--workers=2');
    $this->awaitStart(self::HOOK);
    $this->awaitStart(self::LATE);
    $this->site->enqueue('b', 'new');
    $this->awaitEnd('new');
    $this->assertSame(['new'], $this->stage->ended());
    $this->stage->cue('go');
    $this->awaitEnd('of hook');
  }

  /**
   * The pace comes from the runs before, and shows wherever times are shown.
   */
  public function testPace(): void {
    foreach ([4000, 400, 281, 160, 40] as $age) {
      $this->site->sql("INSERT INTO watchdog (type, message, variables, location, timestamp) VALUES ('cron', 'Cron run completed.', '', '', ?)", time() - $age);
    }
    $supervisor = $this->command('work');
    $this->awaitOutput($supervisor, 'Hooks without a schedule: every 2m, next now.');
    Wait::until($this->site->cronLast(...), 'system.cron_last');
    $status = $this->command('status');
    $status->wait();
    $this->assertMatchesRegularExpression('/^' . self::HOOK . ' +every 2m .* in [12]m/m', $status->output());
    $this->assertEnds(0, 'under drucron:work every 2m', $set = $this->command('set', self::HOOK));
    $this->assertStringContainsString('next runs', $set->output());
    $supervisor->signal(SIGTERM);
    $this->assertEnds(0, 'Stopped.', $supervisor);

    $supervisor = $this->command('work');
    $this->awaitOutput($supervisor, 'every 2m, next in ');
    $this->site->configure(['hook_schedule' => '1s']);
    $this->awaitStart(self::LATE, 3);
    $this->assertSame(array_merge(...array_fill(0, 3, [self::HOOK, self::LATE])), array_slice($this->stage->started(), 0, 6));
  }

  /**
   * Later runs without a supervisor set a new pace, from the history.
   */
  public function testNewPace(): void {
    $this->assertSame(['every 15m', 'every 3m'], $this->site->evaluate('
      $pace = Drupal::service(Drupal\drucron\Job\HookPace::class);
      $pace->learn();
      $before = $pace->text();
      foreach ([100, 280, 460] as $later) {
        Drupal::database()->insert("drucron_history")->fields(["job" => "system_cron", "started" => (time() + $later) * 1000, "outcome" => "succeeded", "host" => ""])->execute();
      }
      $pace->learn();
      return [$before, $pace->text()]'));
  }

  /**
   * Without a log the last run's age tells, and the pace stays within bounds.
   */
  public function testPaceWithoutLog(): void {
    $this->assertSame(['every 1m', 'every 5m', 'every 15m', 'every 15m'], $this->site->evaluate('
      return array_map(function ($age) {
        Drupal::state()->delete("drucron.hook_pace");
        Drupal::state()->set("system.cron_last", $age === NULL ? NULL : time() - $age);
        ($pace = Drupal::service(Drupal\drucron\Job\HookPace::class))->learn();
        return $pace->text();
      }, $args)', 5, 300, 10800, NULL));
  }

}
