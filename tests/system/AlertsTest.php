<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * Alerts miss nothing that is new, and repeat nothing that is not.
 */
final class AlertsTest extends JobCommandTestCase {

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->site->install('drucron_alerts');
    $this->site->addSettings('$config["system.mail"]["interface"]["default"] = "test_mail_collector";
      $config["drucron_alerts.settings"]["mail"] = "ops@example.test"');
    $this->mails();
  }

  /**
   * {@inheritdoc}
   */
  protected function tearDown(): void {
    // First, or a supervisor's process could cache the old list of modules.
    parent::tearDown();
    $this->site->uninstall('drucron_alerts');
  }

  /**
   * Tests a second failing job, one that gets worse, deaths, and queued mail.
   */
  public function testNews(): void {
    $this->stage->setHook(self::HOOK, 'throw');
    $this->site->cron();
    $this->assertMailed('Warning, new: ' . self::HOOK . ' is failing');
    $this->stage->setHook(self::LATE, 'throw');
    $this->site->cron();
    $this->assertMailed('Warning, new: ' . self::LATE . ' is failing', 'Warning: ' . self::HOOK);
    $this->stage->setHook(self::LATE, []);
    $this->site->cron();
    $this->assertMailed('Critical, new: ' . self::HOOK . ' is failing');

    // As a module does that puts mail into a queue.
    $this->site->addSettings('$settings["drucron_test_queue_mail"] = TRUE');
    $this->stage->setHook(self::HOOK, []);
    $this->site->cron();
    $this->site->cron();
    $this->assertCount(1, $this->site->sql('SELECT 1 FROM queue'));
  }

  /**
   * Tests that a death is mailed in the run in which it happens.
   */
  public function testDeaths(): void {
    foreach ([self::HOOK => 'kill', self::LATE => 'exit'] as $job => $step) {
      $this->stage->setHook($job, $step);
      $this->command('run', $job)->wait();
      $this->assertMailed("Warning, new: A run was killed in $job");
    }
  }

  /**
   * Tests that a forgotten pause is mailed, although no run finishes.
   */
  public function testForgottenPause(): void {
    $this->site->cron();
    $this->command('pause')->succeed();
    $this->site->cron();
    $this->assertSame([], $this->mails());
    $this->site->evaluate('Drupal::keyValue("drucron.pauses")->set("*", ["since" => time() - 4000, "until" => NULL])');
    $this->site->cron();
    $this->assertMailed('Warning, new: All jobs are paused');
    $this->command('run')->wait();
    $this->assertSame([], $this->mails());

    $this->site->evaluate('Drupal::keyValue("state")->delete("drucron.alerts_mailed")');
    $this->command('run')->wait();
    $this->assertMailed('Warning, new: All jobs are paused');
  }

  /**
   * Tests that a supervisor's mail waits for no round of the hooks.
   */
  public function testBetweenRounds(): void {
    $this->site->configure(['hook_schedule' => '1d'], [self::A => ['max_attempts' => 1]]);
    $supervisor = $this->command('work');
    $cronLast = Wait::until($this->site->cronLast(...), $supervisor->describe(...));
    $this->site->enqueue('a', ['id' => 'bad', 'do' => 'throw']);
    Wait::until(fn () => $this->site->sql('SELECT 1 FROM drucron_failure'), $supervisor->describe(...));
    // A change brings on the survey that would else come within the minute.
    $this->command('pause', self::B)->succeed();
    Wait::until(fn () => str_contains((string) $this->site->value("SELECT value FROM key_value WHERE name = 'drucron.alerts_mailed'"), 'poison-item'), $supervisor->describe(...));
    $this->assertMailed('Warning, new: drucron_test:a has 1 item set aside');
    $this->assertSame($cronLast, $this->site->cronLast());
  }

  /**
   * Tests that a supervisor is no alarm before its first run has finished.
   */
  public function testFirstRound(): void {
    $this->site->evaluate('Drupal::service(Drupal\drucron\Job\ManualRuns::class)->noteSupervisor(TRUE);
      Drupal::service(Drupal\drucron_alerts\Alerts::class)->betweenRuns()');
    $this->assertSame([], $this->mails());

    $this->site->evaluate('Drupal::service(Drupal\drucron\Job\ManualRuns::class)->noteSupervisor(FALSE);
      Drupal::service(Drupal\drucron_alerts\Alerts::class)->betweenRuns()');
    $this->assertMailed('Nothing starts cron');
  }

  /**
   * Tests that processes which look at the same moment send one mail.
   */
  public function testSideBySide(): void {
    $this->site->addSettings('$settings["drucron_test_queue_mail"] = TRUE');
    $look = '$alerts = Drupal::service(Drupal\drucron_alerts\Alerts::class);
      usleep(max((int) (($args[0] - microtime(TRUE)) * 1e6), 0)); $alerts->betweenRuns()';
    $moment = microtime(TRUE) + 2;
    array_map(fn ($process) => $process->succeed(), array_map(fn () => $this->site->startCode($look, $moment), range(1, 3)));
    $this->assertCount(1, $this->site->sql('SELECT 1 FROM queue'));
  }

  /**
   * Asserts that one mail has been sent, with some texts.
   */
  private function assertMailed(string ...$texts): void {
    $this->assertCount(1, $mails = $this->mails());
    foreach ($texts as $text) {
      $this->assertStringContainsString($text, preg_replace('/\s+/', ' ', $mails[0]['body']));
    }
  }

  /**
   * The mails since this was last asked.
   */
  private function mails(): array {
    return $this->site->evaluate('$mails = Drupal::keyValue("state")->get("system.test_mail_collector", []); Drupal::state()->delete("system.test_mail_collector"); return $mails');
  }

}
