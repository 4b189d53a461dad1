<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Process;

/**
 * Tests drucron:run, drucron:drain and drucron:set as processes.
 */
final class RunCommandsTest extends JobCommandTestCase {

  /**
   * What is due runs, a named job runs anyway, and the exit code tells all.
   */
  public function testRun(): void {
    $this->assertEnds(0, '03:00:00+01:00', $this->command('set', 'Drucron Test Late', '--schedule=0 3 1 1 *', '--timezone=europe/berlin'));
    $this->assertEnds(2, 'order: It must be a whole number', $this->command('set', self::HOOK, '--enabled=no', '--order=x'));
    $this->site->enqueue('a', 'a1', 'a2');
    $report = $this->report(0, 'run');
    $this->assertSame([self::HOOK, 'a1', 'a2'], $this->stage->ended());
    $this->assertSame(['succeeded', 2, 'drained'], [
      $report[self::A]['outcome'],
      $report[self::A]['succeeded'],
      $report[self::A]['stop_reason'],
    ]);
    $this->assertNotNull($this->site->cronLast());

    $this->stage->setHook(self::LATE, 'php throw new Exception("<info>red\e[2J")');
    $this->assertEnds(1, '<info>red\x1B[2J', $this->command('run', 'drucron_test_late'));
    $this->stage->setHook(self::LATE, 'exit 0');
    $this->assertEnds(1, 'Failed: drucron_test_late_cron', $this->command('run', self::LATE));
    $this->assertEnds(2, 'Did you mean system_cron?', $this->command('run', self::HOOK, 'sytsem'));
    $this->assertEnds(2, '--time-limit: "soon" is not a duration', $this->command('run', '--time-limit=soon'));
    $this->assertCount(1, $this->deliveries(self::HOOK));
  }

  /**
   * A second run is told of the lock, but still runs what is scheduled.
   */
  public function testLockAndSignal(): void {
    $this->site->configure(jobs: [self::LATE => ['schedule' => '1h']]);
    $this->stage->setHook(self::HOOK, 'wait go');
    $this->site->enqueue('a', 'a0');
    $first = $this->command('run');
    $this->awaitStart(self::HOOK);
    $beside = $this->report(3, 'run', '--workers=2');
    $this->assertSame('succeeded', $beside[self::LATE]['outcome']);
    $this->assertArrayNotHasKey('system_cron', $beside);
    $this->assertSame([], $this->site->items('a'));
    $this->assertSame('locked', $this->report(3, 'run', self::HOOK)[self::HOOK]['outcome']);

    // Once the other run counts as slow, no hook waits for it.
    $this->site->configure(['slow_after' => '50ms'], [self::LATE => ['schedule' => '1h']]);
    $beside = $this->report(3, 'run');
    $this->assertSame(['locked', 'succeeded'], [$beside[self::HOOK]['outcome'], $beside['system_cron']['outcome']]);

    $this->site->enqueue('a', 'a1');
    $first->interrupt(SIGTERM);
    $this->stage->cue('go');
    $this->assertEnds(5, 'Interrupted', $first);
    $this->assertEqualsCanonicalizing([self::LATE, 'a0', self::HOOK], $this->stage->ended());
    $this->assertSame(['a1' => 0], $this->site->items('a'));
  }

  /**
   * The commands refuse while the site is being worked on, unless forced.
   */
  public function testRefusals(): void {
    $this->site->enqueue('a', 'a1');
    $this->inMaintenance(function () {
      $this->assertEnds(4, 'maintenance mode', $this->command('run'));
      $this->assertEnds(4, 'maintenance mode', $this->command('drain', 'drucron_test:a'));
      $this->report(0, 'run', self::LATE, '--force', '--workers=1');
    });
    $this->withPendingUpdates(fn () => $this->assertEnds(4, 'updates are pending', $this->command('run')));
    $root = "--root={$this->site->directory}/web";
    $this->assertEnds(4, 'extension is not loaded', $this->withoutSiteIni([], 'drucron:work', '--force'));
    $this->assertSame([self::LATE], $this->stage->started());
    $this->assertEnds(0, 'will point at http://default', $this->site->start('php', self::BIN, $root, 'drucron:drain', 'drucron_test:a'));

    file_put_contents($services = "{$this->stage->directory}/services.yml", 'services: { cron: { class: Drupal\drucron_test\OtherCron } }');
    $this->site->addSettings("\$settings['container_yamls'][] = '$services'");
    $this->assertEnds(4, 'Another module owns cron', $this->command('run', '--force'));
  }

  /**
   * Under a time limit that every run exceeds, each job still gets its turn.
   */
  public function testTimeLimitStarvesNothing(): void {
    $this->stage->setHook(self::HOOK, 'sleep 0.3');
    $this->stage->setHook(self::LATE, 'sleep 0.3');
    $this->site->enqueue('a', ...self::items('a', 20, 'sleep 0.3'));
    $this->site->enqueue('b', ...self::items('b', 20, 'sleep 0.3'));
    $this->assertSame('not_reached', $this->report(0, 'run', '--time-limit=250ms')[self::B]['outcome']);
    $this->assertNull($this->site->cronLast());
    for ($runs = 1; $runs < 15 && !($this->site->cronLast() && $this->deliveries('b1')); $runs++) {
      $this->report(0, 'run', '--time-limit=250ms');
    }
    $this->assertSame([], array_diff([self::HOOK, self::LATE, 'a1', 'b1'], $this->stage->ended()));
    $this->assertNotNull($this->site->cronLast());
    $this->site->evaluate('Drupal::state()->delete(Drupal\drucron\Process\Dispatcher::UNREACHED)');
  }

  /**
   * Workers run jobs side by side, on the same site, and outlive a crash.
   */
  public function testWorkers(): void {
    $this->site->configure(jobs: [self::A => ['concurrency' => 2]]);
    $this->stage->setHook(self::HOOK, ['wait go', 'php Drupal::queue("drucron_test:c")->createItem("from the hook")']);
    $this->stage->setHook(self::LATE, [
      'php print "noise"',
      'php return Drupal\Core\Url::fromRoute("<front>")->setAbsolute()->toString()',
    ]);
    $this->site->enqueue('a', ...self::items('pair', 2, 'wait go'), ...self::items('a', 8, 'sleep 0.03'));
    $this->site->enqueue('b', ['id' => 'crash', 'do' => 'kill']);
    $run = $this->command('run', '--workers=3', '--format=json');
    array_map($this->awaitStart(...), [self::HOOK, 'crash', 'pair1', 'pair2']);
    $this->assertFalse($this->site->cron());
    $this->stage->cue('go');

    $this->assertSame(1, $run->wait(), $run->describe());
    $report = array_column(json_decode($run->output(), TRUE)['jobs'], NULL, 'job');
    $this->assertSame([10, 'died'], [$report[self::A]['succeeded'], $report[self::B]['outcome']]);
    $this->assertSame(['https://example.test/sub/'], $this->stage->notes());
    $this->assertContains('from the hook', $this->stage->ended());
    $healthy = array_diff($this->stage->started(), ['crash']);
    $this->assertSame(array_unique($healthy), $healthy);
    $this->assertSame(['crash'], array_keys($this->site->items('b')));
    $this->assertSame([], $this->site->sql('SELECT id FROM drucron_owner'));
    $this->assertNotNull($this->site->cronLast());
  }

  /**
   * Items that a slow one has held up get a worker, though all others had left.
   */
  public function testItemsBehindSlowOne(): void {
    $this->site->configure([], [self::A => ['concurrency' => 2]]);
    $this->site->enqueue('a', ...self::items('fast', 40), ...[['id' => 'slow', 'do' => 'wait go']], ...self::items('behind', 5));
    $run = $this->command('run', self::A, '--workers=2');
    $this->awaitEnd('behind5');
    $this->assertNotContains('slow', $this->stage->ended());
    $this->stage->cue('go');
    $this->assertSame([0, []], [$run->wait(), $this->site->items('a')]);
  }

  /**
   * With workers too, queues take turns until the time limit.
   */
  public function testWorkersTakeTurns(): void {
    $this->site->enqueue('a', ...self::items('a', 500, 'sleep 0.02'));
    $this->site->enqueue('b', ...self::items('b', 500, 'sleep 0.02'));
    $report = $this->report(0, 'run', 'drucron_test:a, drucron_test:b', '--workers=1', '--time-limit=6s');
    foreach ([self::A, self::B] as $queue) {
      $this->assertSame(['succeeded', 'budget'], [$report[$queue]['outcome'], $report[$queue]['stop_reason']]);
    }
  }

  /**
   * When the site stops booting in mid-run, no job that is done runs again.
   */
  public function testSiteBreaksInMidRun(): void {
    $settings = "{$this->stage->directory}/settings-broken.php";
    $this->stage->setHook(self::HOOK, ["php file_put_contents('$settings', '<?php exit(3);')", 'exit']);
    $this->assertEnds(5, 'before it had booted', $this->command('run'));
    $this->assertSame([self::HOOK], $this->stage->started());
  }

  /**
   * A job process keeps to its share of a container, whatever the site sets.
   */
  public function testMemoryPlanOutranksSettings(): void {
    if (posix_geteuid() !== 0) {
      $this->markTestSkipped('Needs root, to give a process a cgroup folder of its own.');
    }
    $this->site->addSettings('ini_set("memory_limit", "4G")');
    $this->site->enqueue('a', ['id' => 'one', 'do' => 'php return ini_parse_quantity(ini_get("memory_limit")) >> 20']);
    $container = 'mount --make-rprivate /sys; mount -t tmpfs none /sys/fs/cgroup; cd /sys/fs/cgroup; mkdir memory
      echo $((512 << 20)) | tee memory.max >memory/memory.limit_in_bytes; cd /; exec "$@"';
    $site = $this->site->directory;
    $drain = ["$site/php", self::BIN, "--root=$site/web", 'drucron:drain', self::A];
    (new Process(['unshare', '--mount', '--propagation=unchanged', 'sh', '-ec', $container, 'sh', ...$drain]))->succeed();
    // Less the supervisor's 128 MB, and 16 that PHP does not count.
    $this->assertSame([368], $this->stage->notes());
  }

  /**
   * Workers get an extension that was loaded on the command line.
   */
  public function testWorkersGetTheSamePhp(): void {
    preg_match('/^extension = "(.*)"/m', implode('', array_map(file_get_contents(...), glob("{$this->site->directory}/php.d/*"))), $match);
    $this->stage->setHook(self::HOOK, 'php return ini_get("precision")');
    $options = ['-d', "extension=$match[1]", '-dprecision=11'];
    $this->assertEnds(0, 'succeeded', $this->withoutSiteIni($options, 'drucron:run', self::HOOK, '--workers=1'));
    $this->assertSame(['11'], $this->stage->notes());
  }

  /**
   * A drain has the limits and the lease of queue:run.
   */
  public function testDrain(): void {
    $this->site->configure(queues: ['a' => NULL]);
    $this->site->enqueue('a', ...self::items('a', 3), ...self::items('slow', 2, 'sleep 0.6'));
    $this->assertSame('item_limit', $this->report(0, 'drain', 'Drucron_test:A', '--items-limit=3')[self::A]['stop_reason']);
    $this->assertSame('budget', $this->report(0, 'drain', self::A, '--time-limit=0.5')[self::A]['stop_reason']);
    $this->assertSame(['slow2' => 0], $this->site->items('a'));

    $this->site->enqueue('a', ['id' => 'bad', 'do' => 'throw'], 'last');
    $this->assertEnds(1, '2 done, 1 failed', $this->command('drain', self::A, '--lease-time=1 hour'));
    $this->assertEqualsWithDelta(time() + 3600, $this->site->items('a')['bad'], 60);

    $this->site->enqueue('a', ['id' => 'down', 'do' => 'suspend 5']);
    $this->assertEnds(1, 'suspended', $this->command('drain', self::A));
    $this->assertCount(1, $this->deliveries('down'));
    $this->assertEnds(2, 'There is no queue "system"', $this->command('drain', 'system'));
    $this->assertNull($this->site->cronLast());
  }

  /**
   * Drush has the commands.
   */
  public function testDrush(): void {
    $this->assertRunsThrough('drush', '--uri');
  }

  /**
   * So has core's dr.
   */
  public function testDr(): void {
    $this->assertRunsThrough('dr', '--url');
  }

  /**
   * Starts a command on a PHP that has options in place of the site's ini file.
   */
  private function withoutSiteIni(array $options, string ...$arguments): Process {
    $exec = 'putenv("PHP_INI_SCAN_DIR"); pcntl_exec(PHP_BINARY, array_slice($argv, 1));';
    $script = [self::BIN, "--root={$this->site->directory}/web"];
    return $this->site->start('php', '-r', $exec, '--', ...$options, ...$script, ...$arguments);
  }

  /**
   * Asserts that a host passes on the address, exit codes and signals.
   */
  private function assertRunsThrough(string $host, string $option): void {
    $this->requireCommand($host);
    $this->stage->setHook(self::HOOK, [
      'php return Drupal\Core\Url::fromRoute("<front>")->setAbsolute()->toString()',
      'throw',
    ]);
    $this->assertEnds(1, "address with $option", $this->site->start($host, 'drucron:run', self::HOOK));
    $supervisor = $this->site->start($host, 'drucron:work', "$option=https://example.test:8443/sub");
    $this->awaitEnd(self::LATE);
    $supervisor->signal(SIGTERM);
    $this->assertEnds(0, 'Stopped.', $supervisor);
    $this->assertSame('https://example.test:8443/sub/', $this->stage->notes()[1]);
    $this->assertStringNotContainsString('address with', $supervisor->errors());
  }

}
