<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * What New Relic and Sentry are told.
 *
 * New Relic's agent is a stand-in. Raven and Sentry's library are the real
 * ones, and send to a server on loopback.
 */
final class MonitoringTest extends JobCommandTestCase {

  /**
   * Each hook and turn is one transaction, and no other process is one.
   */
  public function testNewRelic(): void {
    $this->site->install('drucron_monitoring');
    try {
      $this->site->addSettings('require_once ' . var_export(__DIR__ . '/Support/newrelic-agent.php', TRUE));
      $deaths = $this->runJobs();
      $reported = $this->lines('newrelic');
    }
    finally {
      $this->site->uninstall('drucron_monitoring');
    }

    $this->assertSame([], array_filter($reported, fn ($one) => $one['name'] === NULL || !$one['background']));
    $errors = fn (string $job) => array_column(array_filter($reported, fn ($one) => $one['name'] === "drucron/$job"), 'error');
    $this->assertSame([NULL], $errors(self::HOOK));
    $this->assertSame(['LogicException: Scripted failure of ' . self::LATE . '.'], $errors(self::LATE));
    $thrown = 'RuntimeException: Scripted failure of';
    $this->assertSame(["$thrown bad1.", "$thrown bad2.", NULL], $errors(self::A));
    $this->assertCount($deaths, preg_grep('/^NoticedError: .*(killed|signal)/i', array_filter($errors(self::B))));
  }

  /**
   * The same in Sentry, with one check-in a run or round.
   */
  public function testSentry(): void {
    $this->requireContrib('raven');
    $sentry = getenv('DRUCRON_SENTRY') ?: $this->markTestSkipped('Needs DRUCRON_SENTRY, a Composer project with sentry/sentry.');
    $server = $this->site->start('php', '-S', '127.0.0.1:0', __DIR__ . '/Support/sentry-server.php');
    $address = Wait::until(fn () => preg_match('/127\.0\.0\.1:\d+/', $server->errors(), $found) ? $found[0] : NULL, 'the mock');
    // Behind the site's own libraries.
    $this->site->addSettings('$sentry = require ' . var_export("$sentry/vendor/autoload.php", TRUE) . '; $sentry->unregister(); $sentry->register()');
    $this->site->install('raven', 'drucron_monitoring');
    try {
      $this->site->addSettings('$config["raven.settings"] = ' . var_export([
        'client_key' => "http://key@$address/1",
        'traces_sample_rate' => 1.0,
        'drush_tracing' => TRUE,
        'http_compression' => FALSE,
        'timeout' => Wait::PATIENCE,
        'log_levels' => [4 => 4],
        'cron_monitor_id' => 'site-cron',
      ], TRUE));
      $deaths = $this->runJobs();
      $transactions = $this->sent('transaction');
      $statuses = [];
      foreach ($transactions as $one) {
        $statuses[$one['transaction']][$one['contexts']['trace']['trace_id']] = $one['contexts']['trace']['status'];
      }
      $this->assertSame([], preg_grep('~^drucron/~', array_keys($statuses), PREG_GREP_INVERT));
      $this->assertSame(['ok'], array_values($statuses['drucron/' . self::HOOK]));
      $this->assertSame(['internal_error', 'internal_error', 'ok'], array_values($statuses['drucron/' . self::A]));
      $this->assertCount($deaths, array_keys($statuses['drucron/' . self::B], 'internal_error'));

      $traces = array_map(fn ($event) => $event['contexts']['trace']['trace_id'], $this->sent('event'));
      $messages = array_combine(array_map(fn ($event) => $event['message']['formatted'], $this->sent('event')), $traces);
      $this->assertSame(array_keys($statuses['drucron/' . self::LATE]), array_values(array_filter($messages, fn ($text) => str_contains($text, 'failure of ' . self::LATE), ARRAY_FILTER_USE_KEY)));
      $this->assertNotEmpty(preg_grep('/ended its process/', array_keys($messages)));
      $this->assertSame(['in_progress', 'ok'], array_column($this->sent('check_in'), 'status'));

      $this->site->sql('DELETE FROM queue');
      $this->site->sql('DELETE FROM drucron_schedule');
      $this->site->evaluate('Drupal::state()->delete("system.cron_last")');
      $work = $this->command('work');
      Wait::until(fn () => count($this->sent('check_in')) >= 4, 'the check-in of a round');
      foreach (['first', 'second'] as $item) {
        $this->site->enqueue('c', $item);
        $this->awaitEnd($item);
      }
      $work->signal(SIGTERM);
      $work->succeed();
      $this->assertSame(['in_progress', 'ok', 'in_progress', 'ok'], array_column($this->sent('check_in'), 'status'));
    }
    finally {
      $this->site->uninstall('drucron_monitoring', 'raven');
    }
  }

  /**
   * One run, with a hook and two items that throw, and an item that is killed.
   *
   * @return int
   *   How often it was killed.
   */
  private function runJobs(): int {
    $this->stage->setHook(self::LATE, 'throw LogicException');
    $this->site->enqueue('a', 'first', ...self::items('bad', 2, 'throw'), ...['last']);
    $this->site->enqueue('b', ['id' => 'killed', 'do' => 'kill']);
    $this->command('run')->wait();
    $this->assertContains('last', $this->stage->ended(), $this->site->describeProcesses());
    $this->assertNotEmpty($this->deliveries('killed'));
    return count($this->deliveries('killed'));
  }

  /**
   * What Sentry has got, of one type.
   */
  private function sent(string $type): array {
    return array_column(array_filter($this->lines('sentry'), fn ($line) => $line[0] === $type), 1);
  }

  /**
   * What a stand-in has written down.
   */
  private function lines(string $name): array {
    return array_filter(array_map(fn ($line) => json_decode($line, TRUE), @file("{$this->stage->directory}/$name") ?: []));
  }

}
