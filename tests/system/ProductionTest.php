<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * Pauses, rate limits, outages, queue:run, events and alerts.
 */
final class ProductionTest extends JobCommandTestCase {

  /**
   * The manual's deployment: nothing runs between the pause and the resume.
   */
  public function testDeployment(): void {
    $this->site->enqueue('a', ['id' => 'slow', 'do' => 'wait go'], 'next');
    $supervisor = $this->command('work');
    $this->awaitStart('slow');
    $this->assertEnds(1, 'this still runs: ' . self::A, $this->command('pause', '--wait', '--timeout=1s'));
    $pause = $this->command('pause', '--wait');
    $this->stage->cue('go');
    $this->assertEnds(0, 'Paused all jobs.', $pause);
    $this->assertSame(['next' => 0], $this->site->items('a'));

    $started = $this->stage->started();
    $this->site->evaluate('drupal_flush_all_caches(); Drupal::state()->delete("system.cron_last")');
    $this->site->cron();
    $this->site->http()->get($this->site->cronPath());
    $this->assertSame('paused', $this->report(0, 'run')[self::A]['outcome']);
    $this->assertEnds(4, 'drucron:resume', $this->command('drain', self::A));
    $this->assertSame([$started, NULL], [$this->stage->started(), $this->site->cronLast()]);

    $this->command('pause', self::B)->succeed();
    $this->assertEnds(0, 'Still paused: ' . self::B, $this->command('resume'));
    $this->awaitEnd('next');
    $this->assertTrue($supervisor->isRunning());
  }

  /**
   * A pause can end by itself. One that does not becomes a warning.
   */
  public function testPauseOfOneJob(): void {
    $this->site->enqueue('a', 'a1');
    $this->site->enqueue('b', 'b1');
    $this->command('pause', ' Drucron_Test:A ', '--for=1 hour')->succeed();
    $this->site->cron();
    $this->assertSame(['b1'], $this->stage->started('queue:'));
    $this->assertStringContainsString('drucron_job_paused{cron_job="' . self::A . '"} 1', $this->command('metrics')->succeed());
    $this->site->evaluate('Drupal::configFactory()->getEditable("drucron.health")->set("pause_warning", "0s")->save()');
    $this->assertEnds(0, 'OK', $this->command('health'));
    $this->command('pause', self::A)->succeed();
    $this->assertEnds(1, self::A . ' is paused', $this->command('health'));
    $this->command('pause', self::A, '--for=2s')->succeed();
    $this->command('work', '--no-hooks');
    $this->awaitEnd('a1');
  }

  /**
   * A rate holds over all processes, is even, and keeps no other queue waiting.
   */
  public function testRate(): void {
    $this->assertEnds(2, 'is not a rate', $this->command('set', self::A, '--rate=100'));
    $this->command('set', self::A, '--rate=300 per Minute', '--concurrency=4')->succeed();
    $this->site->enqueue('a', ...self::items('a', 16));
    $this->site->enqueue('b', 'other');
    $this->command('work', '--workers=1', '--no-hooks');
    $this->command('drain', self::A);
    $this->site->startCron();
    $this->awaitEnd('a16', 'other');
    $times = array_column($this->stage->journal('start', self::A), 'time');
    $this->assertCount(16, $times);
    foreach (array_slice($times, 5) as $index => $time) {
      $this->assertGreaterThan(4 * 0.2, $time - $times[$index]);
    }
    $this->assertLessThan(end($times), $this->deliveries('other')[0]['time']);
  }

  /**
   * While every item fails, few are tried; a healthy one at the end is found.
   */
  public function testOutage(): void {
    $this->site->enqueue('a', ...self::items('down', 300, 'throw'));
    $supervisor = $this->command('work', '--no-hooks');
    $this->awaitOutput($supervisor, 'slowed down until an item succeeds');
    $this->assertCount(10, $this->stage->started());
    $this->assertMatchesRegularExpression('/Every item of drucron_test:a fails\n.*since.*Scripted failure/', $this->command('status')->succeed());
    $this->site->enqueue('a', 'healthy');
    $this->awaitEnd('healthy');
    $this->assertLessThan(13, array_search('healthy', $this->stage->started(), TRUE));
    $this->awaitStart('down30');
    $supervisor->signal(SIGTERM);
    $supervisor->succeed();

    $this->site->cron();
    $this->assertCount(301, array_unique($this->stage->started('queue:')));
  }

  /**
   * With --quiet, an overlap and maintenance print nothing.
   */
  public function testSkippedRuns(): void {
    $this->stage->setHook(self::HOOK, 'wait go');
    $this->site->startCron();
    $this->awaitStart(self::HOOK);
    $quietly = function (int $status, string ...$options): void {
      $run = $this->command('run', '--quiet', ...$options);
      $this->assertSame([$status, ''], [$run->wait(), $run->output() . $run->errors()]);
    };
    $quietly(3);
    $quietly(0, '--ok-if-skipped');
    $this->inMaintenance(function () use ($quietly) {
      $quietly(4);
      $quietly(0, '--ok-if-skipped');
    });
  }

  /**
   * Drush's queue:run keeps its options and words, and its lease lasts.
   */
  public function testQueueRun(): void {
    $this->requireCommand('drush');
    $run = fn (string ...$options) => $this->site->start('drush', 'queue:run', 'drucron_test:a', ...$options);
    $this->site->enqueue('a', 'one', ['id' => 'bad', 'do' => 'throw'], 'two', 'three');
    $first = $run('--items-limit=2');
    $this->assertEnds(0, 'Processed 2 items from the drucron_test:a queue in', $first);
    $this->assertStringContainsString('Scripted failure of bad', $first->errors());
    $this->assertSame('1', $this->site->value('SELECT failed FROM drucron_history'));

    $this->site->sql('DELETE FROM queue');
    $this->site->enqueue('a', ...self::items('slow', 2, 'wait go'));
    $both = [$run('--lease-time=1'), $run('--lease-time=1')];
    array_map($this->awaitStart(...), ['slow1', 'slow2']);
    sleep(2);
    $this->assertEnds(0, 'Processed 0 items', $run());
    $this->stage->cue('go');
    array_map(fn ($process) => $this->assertEnds(0, 'Processed 1 items', $process), $both);

    $this->site->enqueue('a', ['id' => 'in hand', 'do' => 'wait again'], 'left');
    $stopped = $run();
    $this->awaitStart('in hand');
    $stopped->interrupt(SIGTERM);
    $this->stage->cue('again');
    $this->assertEnds(1, 'Interrupted', $stopped);
    $this->assertSame(['left' => 0], $this->site->items('a'));

    $this->site->enqueue('a', [
      'id' => 'down',
      'do' => 'php throw new Drupal\Core\Queue\SuspendQueueException("API: away")',
    ]);
    $this->assertEnds(1, ' API: away', $run());
    $this->assertEnds(1, 'Queue not found', $this->site->start('drush', 'queue:run', 'nope'));
  }

  /**
   * Listeners hear of jobs and items, and one that throws harms nothing.
   */
  public function testEvents(): void {
    $this->site->configure(jobs: [self::A => ['max_attempts' => 1]]);
    $this->site->enqueue('a', ['id' => 'bad', 'do' => 'throw', 'secret' => 'hunter2'], 'good');
    $item = $this->site->value('SELECT MIN(item_id) FROM queue');
    $heard = $this->site->evaluate('
      $heard = [];
      foreach (["JobStarted", "ItemFailed", "ItemSetAside", "JobEnded", "CronFinished"] as $name) {
        $class = "Drupal\\\\drucron\\\\Event\\\\{$name}Event";
        Drupal::service("event_dispatcher")->addListener($class, fn () => throw new Error("Listener."), 1);
        Drupal::service("event_dispatcher")->addListener($class, function ($event) use (&$heard, $name) {
          str_ends_with($event->job ?? "", "_cron") || $heard[$name] = get_object_vars($event);
        });
      }
      return Drupal::service("cron")->run() ? $heard : NULL');
    $this->assertSame(['JobStarted', 'ItemFailed', 'ItemSetAside', 'JobEnded', 'CronFinished'], array_keys($heard));
    $this->assertSame([$item, $item], array_column($heard, 'item'));
    $this->assertSame('failed', $heard['JobEnded']['outcome']);
    $this->assertStringNotContainsString('hunter2', json_encode($heard));
    $this->assertSame(['bad'], array_keys($this->site->items('a')));
    $this->assertStringContainsString('failed: Error: Listener.', $this->site->log('cron'));
  }

  /**
   * One mail for each change of health, and a call after each good run.
   */
  public function testAlerts(): void {
    $server = $this->site->start('php', '-S', '127.0.0.1:0', '-t', $this->stage->directory);
    $url = Wait::until(fn () => preg_match('~http://127[\d.:]+~', $server->errors(), $match) ? "$match[0]/cue-k3y" : NULL);
    $this->stage->cue('k3y');
    $this->site->install('drucron_alerts');
    $this->site->addSettings('$config["system.mail"]["interface"]["default"] = "test_mail_collector";
      $config["drucron_alerts.settings"] = ["mail" => "ops@example.test", "url" => "' . $url . '"]');
    $run = function (string|array $do) use ($server): array {
      $this->stage->setHook(self::HOOK, $do);
      $this->site->cron();
      $mails = $this->site->evaluate('$mails = Drupal::state()->get("system.test_mail_collector", []); Drupal::state()->delete("system.test_mail_collector"); return $mails');
      $this->assertStringNotContainsString('Scripted failure', json_encode($mails));
      $subjects = preg_replace('/^Cron on .* (has|is) /', '', array_column($mails, 'subject'));
      return [...$subjects, substr_count($server->errors(), 'GET /cue-k3y')];
    };
    try {
      $this->assertSame([1], $run([]));
      $this->assertSame(['a warning', 2], $run('throw'));
      $this->assertSame([3], $run('throw'));
      $this->assertSame(['a critical problem', 3], $run('throw'));
      $this->assertSame(['healthy again', 4], $run([]));
      $server->kill();
      $this->assertSame([4], $run([]));
      $this->assertStringContainsString('could not be called: no answer', $this->site->log('cron'));
      $this->assertStringNotContainsString('k3y', $this->site->log());
    }
    finally {
      $this->site->uninstall('drucron_alerts');
    }
  }

}
