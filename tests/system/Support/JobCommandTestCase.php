<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Support;

/**
 * A test of the commands that run jobs, through bin/drucron.
 */
abstract class JobCommandTestCase extends SystemTestCase {

  protected const BIN = __DIR__ . '/../../../drupal/bin/drucron';
  protected const HOOK = 'drucron_test_cron';
  protected const LATE = 'drucron_test_late_cron';
  protected const A = 'queue:drucron_test:a';
  protected const B = 'queue:drucron_test:b';

  /**
   * The most deliveries of an item that only asks to be requeued.
   *
   * It gets five. On a busy machine those can take long enough to pass for
   * work, and then it gets five more. To spin would be to get thousands.
   */
  protected const FEW_TRIES = 50;

  /**
   * {@inheritdoc}
   */
  protected function tearDown(): void {
    // Workers that are left behind must not run into the next test.
    $workers = array_filter(array_unique(array_column($this->stage->journal(), 'pid')), self::isWorker(...));
    $this->site->stopProcesses();
    array_map(fn ($pid) => posix_kill($pid, SIGKILL), $workers);
    parent::tearDown();
  }

  /**
   * Starts drucron:NAME.
   */
  protected function command(string $name, string ...$arguments): Process {
    return $this->site->start('php', self::BIN, "--root={$this->site->directory}/web", '--uri=https://example.test/sub', "drucron:$name", ...$arguments);
  }

  /**
   * Asserts how a command ends, and that it has printed some text.
   */
  protected function assertEnds(int $status, string $text, Process $process): void {
    $this->assertSame($status, $process->wait(), $process->describe());
    $this->assertStringContainsString($text, $process->output() . $process->errors());
  }

  /**
   * Runs drucron:NAME, asserts its exit status, and gives its report by job.
   */
  protected function report(int $status, string $name, string ...$arguments): array {
    $process = $this->command($name, '--format=json', ...$arguments);
    $this->assertSame($status, $process->wait(), $process->describe());
    return array_column(json_decode($process->output(), TRUE, flags: JSON_THROW_ON_ERROR)['jobs'], NULL, 'job');
  }

  /**
   * What drucron:failed lists, by item id.
   */
  protected function failedItems(): array {
    return array_column(json_decode($this->command('failed', '--format=json')->succeed(), TRUE), NULL, 'id');
  }

  /**
   * The seconds that a job has yet to rest. The database is on this machine.
   */
  protected function rest(string $job): float {
    return max((int) $this->site->value('SELECT suspended_until FROM drucron_pace WHERE job = ?', $job) / 1000 - microtime(TRUE), 0);
  }

  /**
   * Waits until a process has printed some text.
   */
  protected function awaitOutput(Process $process, string $text): void {
    Wait::until(fn () => str_contains($process->output(), $text), fn () => "\"$text\" from {$process->describe()}");
  }

  /**
   * Waits until items or hooks have returned.
   */
  protected function awaitEnd(string ...$ids): void {
    $missing = fn () => array_diff($ids, $this->stage->ended());
    Wait::until(fn () => !$missing(), fn () => 'the end of ' . implode(', ', array_slice($missing(), 0, 10)) . "\n" . $this->site->describeProcesses());
  }

  /**
   * The journal's lines for the deliveries of one item or hook.
   */
  protected function deliveries(string $id): array {
    return array_values(array_filter($this->stage->journal(), fn ($line) => $line['id'] === $id));
  }

  /**
   * So many items that do the same: "x1", "x2" and so on.
   */
  protected static function items(string $prefix, int $count, string|array $do = []): array {
    return array_map(fn ($n) => ['id' => "$prefix$n", 'do' => $do], range(1, $count));
  }

  /**
   * Whether a process is a live worker. A zombie has no command line.
   */
  protected static function isWorker(int $pid): bool {
    return str_contains((string) @file_get_contents("/proc/$pid/cmdline"), 'bin/worker');
  }

  /**
   * What drucron:status says in JSON.
   */
  protected function readStatus(): array {
    return json_decode($this->command('status', '--format=json')->succeed(), TRUE, flags: JSON_THROW_ON_ERROR);
  }

  /**
   * Calls a function while the site is in maintenance mode.
   */
  protected function inMaintenance(\Closure $work): void {
    $this->site->evaluate('Drupal::state()->set("system.maintenance_mode", TRUE)');
    try {
      $work();
    }
    finally {
      $this->site->evaluate('Drupal::state()->delete("system.maintenance_mode")');
    }
  }

  /**
   * Calls a function while System's post-updates look pending.
   */
  protected function withPendingUpdates(\Closure $work): void {
    $where = "WHERE collection = 'post_update' AND name = ?";
    $this->site->sql("UPDATE key_value SET name = 'hidden' $where", 'existing_updates');
    try {
      $work();
    }
    finally {
      $this->site->sql("UPDATE key_value SET name = 'existing_updates' $where", 'hidden');
    }
  }

}
