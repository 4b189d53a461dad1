<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * Each command that a finding prints does what the finding says.
 */
final class RemediesTest extends JobCommandTestCase {

  /**
   * Tests the remedies for processes that are dead, frozen or stock cron's.
   */
  public function testLocks(): void {
    $this->site->configure(['dead_after' => '1s']);
    $this->site->enqueue('a', ['id' => 'held', 'do' => 'wait go']);
    foreach ($this->isNative() ? [SIGKILL, SIGSTOP] : [SIGKILL] as $round => $signal) {
      $run = $this->site->startCron();
      $this->awaitStart('held', $round + 1);
      $run->signal($signal);
      $this->follow('killed-run');
      $this->assertSame(['held' => 0], $this->site->items('a'));
      $this->assertStringContainsString('drucron:log', $this->remedy('killed-run'));
      $run->kill();
      // Or the item would be a suspect, and run in another process.
      $this->site->sql("DELETE FROM drucron_failure WHERE item <> '' OR ? = 0", $round);
    }
    $this->stage->cue('go');
    $this->site->cron();
    $this->assertNull($this->remedy('killed-run'));
    $this->site->sql("INSERT INTO semaphore VALUES ('cron', 'stock', ?)", time() + 100);
    $this->follow('stock-lock');
    $this->assertNull($this->remedy('stock-lock'));
  }

  /**
   * Tests the remedies for a cron that is not started, or was by a wrong clock.
   */
  public function testTriggers(): void {
    $this->site->configure(jobs: [self::HOOK => ['schedule' => '1m']]);
    $causes = [
      'no-trigger' => 'NULL',
      'wrong-clock' => 'Drupal::state()->set("system.cron_last", time() + 86400)',
      'missed-turns' => 'Drupal::database()->query("UPDATE {drucron_schedule} SET mark = mark - 3600")',
    ];
    foreach ($causes as $code => $cause) {
      $this->site->evaluate($cause);
      $this->follow($code);
      $this->assertNull($this->remedy($code), $code);
    }
  }

  /**
   * Tests the remedies for hooks and options.
   */
  public function testJobs(): void {
    $this->stage->setHook(self::HOOK, 'throw', 1);
    $this->site->cron();
    $this->assertStringContainsString('Scripted failure', $this->follow('failing-job'));

    $this->site->configure(['slow_after' => '50ms', 'dead_after' => '1s']);
    $this->stage->setHook(self::HOOK, 'wait never');
    $run = $this->site->startCron();
    $this->assertStringContainsString('5m', $this->follow('hung-job'));
    $run->kill();
    $this->site->evaluate('Drupal::service(Drupal\drucron\Job\JobSettings::class)->save($args[0], ["time_limit" => "0.1s"])', self::HOOK);
    $this->assertTrue($this->site->cron());

    $this->site->evaluate('Drupal::configFactory()->getEditable("drucron.jobs")->set("jobs.system_cron.schedule", "61 * * * *")->save()');
    $this->assertStringContainsString('not a valid minute', $this->follow('wrong-option'));
  }

  /**
   * Tests the remedies for queues.
   */
  public function testQueues(): void {
    $this->site->configure(queues: ['a' => 15, 'b' => 15, 'off' => NULL]);
    $this->site->enqueue('a', ['id' => 'bad', 'do' => 'throw']);
    $this->site->enqueue('b', ['id' => 'stalls', 'do' => 'suspend', 'times' => 1]);
    $this->site->enqueue('off', 'waits');
    $this->site->sql('UPDATE queue SET created = created - 7200');
    $this->site->cron();
    $this->assertStringContainsString('Scripted failure of bad', $this->follow('poison-item'));
    $this->follow('stalled-queue');
    $this->assertSame([], $this->site->items('b'));
    $this->follow('unworked-queue');
    $this->site->cron();
    $this->assertSame([], $this->site->items('off'));
  }

  /**
   * The command of the finding with a code, or NULL if there is none.
   */
  private function remedy(string $code): ?string {
    $findings = json_decode($this->command('status', '--format=json')->succeed(), TRUE)['findings'];
    return array_column($findings, 'command', 'code')[$code] ?? NULL;
  }

  /**
   * Waits for a finding, runs its command with success, and gives the output.
   */
  private function follow(string $code): string {
    $words = explode(' ', substr(Wait::until(fn () => $this->remedy($code), "the finding $code"), strlen('drush drucron:')));
    $process = $this->command(...$words);
    return $process->succeed() . $process->errors();
  }

}
