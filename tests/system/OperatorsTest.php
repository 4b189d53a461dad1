<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Wait;

/**
 * The operators' commands, beside real processes.
 */
final class OperatorsTest extends JobCommandTestCase {

  /**
   * A live worker keeps its lock and its item; a dead one's are freed.
   */
  public function testLiveAndDeadHolder(): void {
    $this->site->enqueue('a', ['id' => 'x', 'do' => ['wait go', 'throw']]);
    $this->stage->cue('go');
    $this->site->cron();
    unlink("{$this->stage->directory}/cue-go");
    $this->site->sql('UPDATE queue SET expire = 0');
    $cron = $this->site->startCron();
    $this->awaitStart('x', 2);

    $status = $this->read($this->command('status', '--format=json'));
    [$process] = $status['processes'];
    $this->assertSame([$cron->pid, gethostname(), 'alive', self::A], [
      $process['pid'],
      $process['host'],
      $process['state'],
      $process['job'],
    ]);
    $this->assertSame(['drucron', 1], [$status['lock']['kind'], $status['queues'][0]['leased']]);
    $this->assertEnds(1, "held by process $cron->pid", $this->command('unlock'));
    $this->assertEnds(1, 'Left 1 item', $this->command('discard', 'drucron_test:a', '--yes'));
    $this->assertEnds(1, 'Left 1 item', $this->command('retry', 'drucron_test:a'));

    $cron->kill();
    $this->assertEnds(1, 'DRUCRON WARNING - A run was killed', $this->command('health'));
    $this->assertEnds(0, "Freed what process $cron->pid", $this->command('unlock'));
    $this->assertSame([], $this->site->sql("SELECT * FROM semaphore WHERE name = 'cron'"));
    $this->assertSame(['x'], array_keys($this->site->items('a')));
  }

  /**
   * Forced, the lock is taken from a live run, which then stops.
   */
  public function testForcedUnlock(): void {
    $this->stage->setHook(self::HOOK, 'wait go', 1);
    $cron = $this->site->startCron();
    $this->awaitStart(self::HOOK);
    $this->assertEnds(1, '--force', $this->command('unlock', 'drucron_test'));
    $this->assertEnds(0, 'The cron lock is free.', $this->command('unlock', '--force'));
    $this->assertTrue($this->site->cron());
    $this->stage->cue('go');
    $this->assertSame('false', $cron->succeed());
  }

  /**
   * All of it works in a PHP without the extension, and the web hears of that.
   */
  public function testWithoutExtension(): void {
    $this->site->configure(['dead_after' => '1s', 'lock_timeout' => $this->isNative() ? '15m' : '1s']);
    $this->site->enqueue('a', ['id' => 'bad', 'do' => 'throw'], ['id' => 'x', 'do' => 'kill']);
    $this->site->startCron()->wait();

    $status = Wait::until(function () {
      $status = $this->read($this->bare('status', '--format=json'));
      return $status['processes'][0]['state'] === 'silent' ? $status : NULL;
    }, 'the silence');
    $this->assertEmpty(array_diff(['killed-run', 'poison-item', 'missing-extension'], array_column($status['findings'], 'code')));
    $this->assertEnds(0, 'The cron lock is free.', $this->bare('unlock'));
    $this->assertSame([], $this->site->sql("SELECT name FROM semaphore WHERE name = 'cron' AND expire > ? UNION SELECT id FROM drucron_owner WHERE pid > 0 OR run_lock = 1 OR slot >= 0", time() + 1));
    $this->assertEnds(0, 'Retried 1 item.', $this->bare('retry', 'drucron_test:a'));
    // Its item comes back under core's cron too, and at once under drucron's.
    $this->assertLessThanOrEqual(time() + 30, $this->site->items('a')['x']);
    $this->command('unlock')->succeed();
    $this->assertSame([], $this->site->sql('SELECT id FROM drucron_owner'));
    if ($this->isNative()) {
      $this->assertSame(['bad' => 0, 'x' => 0], $this->site->items('a'));
    }

    $admin = $this->site->admin();
    $report = fn () => (string) $admin->get('/admin/reports/status')->getBody();
    $this->assertStringContainsString('The extension is missing from the command line', $report());
    $this->site->sql('DELETE FROM queue');
    $this->site->cron();
    $this->assertStringNotContainsString('The extension is missing', $report());
  }

  /**
   * Prometheus takes the metrics and the example rules.
   */
  public function testMetrics(): void {
    if (!shell_exec('command -v promtool')) {
      $this->markTestSkipped('promtool is not installed.');
    }
    $hostile = "q\"\\\n}\e";
    $this->site->configure([], [self::HOOK => ['schedule' => '@daily']], [$hostile => 15]);
    $this->site->enqueue($hostile, 'good', ['id' => 'bad', 'do' => 'throw']);
    $this->site->cron();
    $this->site->enqueue($hostile, 'ready');

    $metrics = $this->command('metrics')->succeed();
    (new Process(['promtool', 'check', 'metrics'], input: $metrics))->succeed();
    $this->assertStringContainsString("\ndrucron_health 1\n", $metrics);
    $this->assertStringContainsString("\ndrucron_cron_last_timestamp_seconds {$this->site->cronLast()}\n", $metrics);
    $this->assertMatchesRegularExpression('/^drucron_queue_items\{.*state="ready"\} 1$/m', $metrics);

    $docs = dirname(__DIR__, 2) . '/docs';
    (new Process(['promtool', 'check', 'rules', "$docs/prometheus-rules.yml"]))->succeed();
    preg_match_all('/^# TYPE (\w+)/m', $metrics, $offered);
    preg_match_all('/drucron_\w+/', file_get_contents("$docs/prometheus-rules.yml"), $used);
    $this->assertSame([], array_diff($used[0], $offered[1]));
    foreach ($offered[1] as $name) {
      $this->assertStringContainsString("`$name", file_get_contents("$docs/monitoring.md"));
    }
  }

  /**
   * Drush passes on a monitoring plugin's line and exit code, and --yes.
   */
  public function testDrush(): void {
    $this->requireCommand('drush');
    $this->site->enqueue('a', ['id' => 'bad', 'do' => 'throw']);
    $this->site->cron();
    $health = $this->site->start('drush', 'drucron:health');
    $this->assertSame([1, 1, ''], [$health->wait(), substr_count($health->output(), "\n"), $health->errors()]);
    $this->assertEnds(1, 'Nothing was changed', $this->site->start('drush', 'drucron:discard', 'drucron_test:a', '--no-interaction'));
    $this->assertEnds(0, 'Discarded 1 item.', $this->site->start('drush', 'drucron:discard', 'drucron_test:a', '-y'));
  }

  /**
   * Starts a command in a PHP that lacks the extension.
   */
  private function bare(string $name, string ...$arguments): Process {
    $exec = 'putenv("PHP_INI_SCAN_DIR"); pcntl_exec(PHP_BINARY, array_slice($argv, 1));';
    return $this->site->start('php', '-r', $exec, '--', self::BIN, "--root={$this->site->directory}/web", "drucron:$name", ...$arguments);
  }

  /**
   * The JSON that a command prints.
   */
  private function read(Process $command): array {
    return json_decode($command->succeed(), TRUE, flags: JSON_THROW_ON_ERROR);
  }

}
