<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\Fleet;
use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Wait;

/**
 * The operators' commands on a code base that has several sites.
 */
final class MultisiteTest extends JobCommandTestCase {

  /**
   * The copies: s1 in a database of its own, and s2 under a prefix.
   */
  private Fleet $fleet;

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->requireMysql('it reads the copies through one connection');
    $this->site->evaluate('Drupal::state()->set("system.cron_last", time())');
    $this->fleet = new Fleet($this->site);
    $this->fleet->add(['s1']);
    $this->fleet->add(['s2'], TRUE);
  }

  /**
   * {@inheritdoc}
   */
  protected function tearDown(): void {
    parent::tearDown();
    isset($this->fleet) && $this->fleet->remove();
  }

  /**
   * Whatever is wrong with a site is named, and hides no other site.
   */
  public function testBadDay(): void {
    $this->fleet->add(['core', 'dies', 'lost', 'stale']);
    $this->fleet->enqueue('s1', 'a', 'x', 'y');
    $this->fleet->evaluate('s2', 'Drupal::state()->set("system.maintenance_mode", TRUE)');
    $this->fleet->evaluate('core', 'Drupal::service("module_installer")->uninstall(["drucron"])');
    $this->fleet->addSettings('dies', 'posix_kill(getmypid(), 9)');
    $this->fleet->addSettings('lost', '$databases["default"]["default"]["database"] = "none"');
    $this->site->sql("DELETE FROM {$this->fleet->table('stale', 'key_value')} WHERE collection = 'post_update'");

    $sites = $this->sites(1, 'status', '--sites=all');
    $this->assertSame(['core', 'default', 'dies', 'lost', 's1', 's2', 'stale'], array_keys($sites));
    $this->assertSame(['core', 'drucron', NULL, NULL, 'drucron', 'drucron', 'drucron'], array_column($sites, 'cron'));
    $this->assertStringContainsString('signal 9', $sites['dies']['error']);
    $this->assertStringContainsString("Unknown database 'none'", $sites['lost']['error']);
    $ready = fn ($name) => array_sum(array_column($sites[$name]['queues'], 'ready'));
    $this->assertSame([2, 0], [$ready('s1'), $ready('default')]);
    $worst = fn ($name) => $sites[$name]['findings'][0]['code'];
    $this->assertSame(['core-cron', 'maintenance', 'updates-pending'], array_map($worst, ['core', 's2', 'stale']));
    $table = $this->command('status', '--sites=core,s1');
    $this->assertEnds(0, "core: The drucron module is not installed, so it gets core's cron", $table);
    $this->assertMatchesRegularExpression('/^s1 +ok +drucron .* 2 +0$/m', $table->output());

    $health = $this->command('health', '--sites=all');
    $this->assertSame(2, $health->wait());
    $this->assertMatchesRegularExpression("/^DRUCRON CRITICAL - 7 sites: 2 critical, 2 warning, 3 OK, 1 with core's cron\. dies: .* lost: .* s2: The site is in maintenance mode\. stale: Database updates are pending\.\n$/D", $health->output());
    $this->assertEnds(1, 'DRUCRON WARNING - 2 sites', $this->command('health', '--sites=s1', '--sites=s2'));
    $this->assertEnds(3, 'There is no site "s3". Did you mean', $this->command('health', '--sites=s1,s3'));

    $metrics = $this->command('metrics', '--sites=all');
    $this->assertEnds(1, 'dies: Its process was ended by signal 9.', $metrics);
    $lines = explode("\n", trim($metrics->output()));
    $this->assertContains('drucron_health{site="lost"} 2', $lines);
    $this->assertContains('drucron_queue_items{site="s1",queue="drucron_test:a",state="ready"} 2', $lines);
    $this->assertSame([], preg_grep('/^(# |\w+\{site="\w+"[,}])/', $lines, PREG_GREP_INVERT));
    $this->assertSame($lines, array_unique($lines));

    $pause = $this->command('pause', '--sites=all');
    $this->assertEnds(1, "default, s1, s2, stale: Paused all jobs.\n", $pause);
    $this->assertMatchesRegularExpression('/^core: .* no pauses\.\ndies: .*\nlost: /', $pause->errors());

    $this->fleet->addSettings('s1', '$databases["default"]["default"]["prefix"] = "wrong_"');
    $this->assertEnds(1, 'Drupal is not installed in its database', $this->command('run', '--sites=s1'));
    $this->fleet->addSettings('s1', 'oops(');
    $this->assertEnds(2, 'sites/s1/settings.php:', $this->command('health', '--sites=s1'));
  }

  /**
   * A pause reaches all sites before it waits for any, and only those named.
   */
  public function testPause(): void {
    $paused = fn (string $name): bool => (bool) $this->site->value("SELECT 1 FROM {$this->fleet->table($name, 'key_value')} WHERE collection = 'drucron.pauses'");
    $this->fleet->enqueue('s1', 'a', ['id' => 'slow', 'do' => 'wait go']);
    $run = $this->command('run', '--sites=s1');
    $this->awaitStart('slow');
    $this->assertEnds(1, 's1: After 1s this still runs: ', $this->command('pause', '--sites=s1', '--wait', '--timeout=1s'));
    $this->assertFalse($paused('s2'));

    $pause = $this->command('pause', '--sites=s*', '--wait', '--workers=1');
    Wait::until(fn () => $paused('s2'));
    $this->assertTrue($pause->isRunning());
    $this->stage->cue('go');
    $this->assertEnds(0, 's1, s2: Paused all jobs.', $pause);
    $this->assertContains('slow', $this->stage->ended());
    $run->wait();

    $this->assertSame([[], ['*'], ['*']], array_column($this->sites(0, 'resume', '--sites=all'), 'resumed'));
    $this->assertEnds(1, 's1, s2: There is no job "sytem". Did you mean system_cron?', $this->command('pause', 'sytem', '--sites=s*'));
    $this->assertSame([FALSE, FALSE], array_map($paused, ['s1', 's2']));
  }

  /**
   * Every console takes a file, and the module's own needs no default site.
   */
  public function testConsoles(): void {
    $folder = $this->stage->directory;
    file_put_contents("$folder/sites.txt", "https://s2.test/\r\ns1.test\r\n");
    $this->fleet->enqueue('s2', 'a', 'x');
    $assertWorks = function (string ...$console) use ($folder): void {
      $metrics = new Process(['sh', '-c', 'cd "$0" && "$@" drucron:metrics --sites=@sites.txt', $folder, ...$console]);
      $this->assertEnds(0, 'drucron_queue_items{site="s2.test",queue="drucron_test:a",state="ready"} 1', $metrics);
      $this->assertStringContainsString('{site="s1.test",queue="drucron_test:a",state="ready"} 0', $metrics->output());
    };
    foreach (array_filter(['drush', 'dr'], fn ($name) => file_exists("{$this->site->directory}/vendor/bin/$name")) as $console) {
      $assertWorks("{$this->site->directory}/$console");
    }
    rename($default = "{$this->fleet->root}/sites/default/settings.php", "$default.off");
    try {
      $assertWorks("{$this->site->directory}/php", self::BIN, "--root={$this->fleet->root}");
    }
    finally {
      rename("$default.off", $default);
    }
  }

  /**
   * A command says which site it has got, and H is each site's own.
   */
  public function testOneOfSeveral(): void {
    $on = fn (string $uri, string ...$words): Process => $this->site->start('php', self::BIN, "--root={$this->fleet->root}", "--uri=$uri", ...$words);
    $this->assertEnds(0, "Site: s1\n", $on('s1.test', 'drucron:resume'));
    $this->assertEnds(0, "Site: default, as no other has the address s1.tset. Did you mean s1.test?\n", $on('s1.tset', 'drucron:status'));
    $health = $on('s2.test', 'drucron:health');
    $this->assertEnds(0, " (site: s2)\n", $health);
    $this->assertSame('', $health->errors());

    $read = 'return Drupal::service(Drupal\drucron\Job\JobSettings::class)->schedule("job", "H H H H *", new DateTimeZone("UTC"))->signature()';
    $times = [$this->site->evaluate($read), $this->fleet->evaluate('s1', $read), $this->fleet->evaluate('s2', $read)];
    $this->assertSame($times, array_unique($times));
  }

  /**
   * A daily job is owed the day after the one on which release 3 last ran it.
   */
  public function testMarkOfRelease3(): void {
    $this->site->configure(jobs: [self::HOOK => ['schedule' => 'H H * * *', 'timezone' => 'UTC']]);
    [$lastRun, $due] = $this->site->evaluate('
      $old = Drupal\drucron\Schedule\Schedule::parse("H H * * *", new DateTimeZone("UTC"), Drupal::config("system.site")->get("uuid") . " $args[0]");
      $lastRun = $old->next(time() - 3 * 86400);
      Drupal::database()->merge("drucron_schedule")->key("job", $args[0])->fields(["signature" => md5($old->signature()), "mark" => $lastRun])->execute();
      $schedule = Drupal::service(Drupal\drucron\Job\JobSettings::class)->schedule($args[0], "H H * * *", new DateTimeZone("UTC"));
      return [$lastRun, Drupal::service(Drupal\drucron\Schedule\Timetable::class)->dueTimes([$args[0] => $schedule])[$args[0]]]', self::HOOK);
    $this->assertSame(intdiv($lastRun, 86400) + 1, intdiv($due, 86400));
    $this->site->cron();
    $this->assertCount(1, $this->deliveries(self::HOOK));
    $this->assertGreaterThan($due, (int) $this->site->value('SELECT mark FROM drucron_schedule WHERE job = ?', self::HOOK) + 1);
  }

  /**
   * Runs drucron:NAME, asserts its exit status, and gives its JSON by site.
   */
  private function sites(int $status, string $name, string ...$arguments): array {
    $process = $this->command($name, '--format=json', ...$arguments);
    $this->assertSame($status, $process->wait(), $process->describe());
    return array_column(json_decode($process->output(), TRUE, flags: JSON_THROW_ON_ERROR)['sites'], NULL, 'site');
  }

}
