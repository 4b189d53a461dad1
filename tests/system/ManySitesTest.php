<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\Fleet;
use Drucron\Tests\System\Support\JobCommandTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * The commands run and work, on copies of one site.
 */
final class ManySitesTest extends JobCommandTestCase {

  private const NAME = 'php return basename(Drupal::service("kernel")->getSitePath())';

  /**
   * The copies. All play the same stage.
   */
  private Fleet $fleet;

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    if ($this->site->env['DB_KIND'] !== 'mariadb') {
      $this->markTestSkipped('It reads the copies through one connection.');
    }
    $this->site->enqueue('a', 'makes the table');
    $this->site->sql('DELETE FROM queue');
    $this->fleet = new Fleet($this->site);
    $this->stage->setHook(self::HOOK, self::NAME);
  }

  /**
   * {@inheritdoc}
   */
  protected function tearDown(): void {
    parent::tearDown();
    isset($this->fleet) && $this->fleet->remove();
  }

  /**
   * Each site has a process of its own, and none fails in silence.
   */
  public function testRun(): void {
    $this->fleet->add(['s1', 's2', 's3', 's4', 's5']);
    $this->fleet->enqueue('s1', 'a', ['id' => 'deadly', 'do' => 'kill', 'times' => 1], 'behind');
    $this->fleet->evaluate('s2', 'Drupal::state()->set("system.maintenance_mode", TRUE)');
    $this->fleet->addSettings('s3', 'throw new Exception("Broken settings.")');
    $this->fleet->evaluate('s4', 'Drupal::service("module_installer")->uninstall(["drucron"])');

    $sites = $this->runSites(1);
    $this->assertSame(['failed', 'refused', 'failed', 'completed', 'completed'], array_column($sites, 'status'));
    $this->assertStringContainsString('signal 9', $sites['s1']['reason']);
    $this->assertStringContainsString('maintenance', $sites['s2']['reason']);
    $this->assertSame('Broken settings.', $sites['s3']['reason']);
    $this->assertSame(['core', 'drucron'], [$sites['s4']['cron'], $sites['s5']['cron']]);
    $this->assertEqualsCanonicalizing(['deadly', 'behind'], $this->stage->ended('queue:'));
    $this->assertEqualsCanonicalizing(['s1', 's4', 's5'], $this->stage->notes());
    $this->assertCount(3, array_unique(array_column($this->deliveries(self::HOOK), 'pid')));
    $this->assertSame(['s1', 's4', 's5'], array_values(array_filter(array_keys($sites), $this->cronLast(...))));

    $this->assertEnds(4, 'Not run: s2.', $this->command('run', '--sites=s2,s5'));
    $this->assertEnds(0, '1 of 2 sites completed', $this->command('run', '--sites=s2,s5', '--ok-if-skipped'));
  }

  /**
   * The sites that a run has not reached go first, and two runs share them.
   */
  public function testTimeLimit(): void {
    $this->fleet->add(['s1', 's2', 's3']);
    $this->stage->setHook(self::HOOK, [self::NAME, 'wait go']);
    $first = $this->command('run', '--sites=s*', '--workers=1', '--time-limit=10m');
    $this->awaitStart(self::HOOK);
    $second = $this->command('run', '--sites=s*', '--workers=2', '--time-limit=10m');
    $this->awaitStart(self::HOOK, 3);
    $this->stage->cue('go');
    $first->succeed();
    $second->succeed();
    $this->assertEqualsCanonicalizing(['s1', 's2', 's3'], array_slice($this->stage->notes(), 0, 3));
    $this->assertLessThanOrEqual(4, count($this->stage->notes()), 'Only the site of the first run may be due again.');

    // Each run has time for one site.
    $this->stage->clear();
    $this->fleet->addSettings('s1', $slow = 'usleep(300000)');
    $this->fleet->addSettings('s2', $slow);
    $this->fleet->addSettings('s3', $slow);
    $isReached = fn (array $site): bool => $site['status'] !== 'not_reached';
    $reached = array_map(fn () => array_keys(array_filter($this->runSites(0, '--workers=1', '--time-limit=0.2s'), $isReached)), range(1, 3));
    $this->assertEqualsCanonicalizing(['s1', 's2', 's3'], array_merge(...$reached));
  }

  /**
   * Idle sites keep no process and no connection, and wake for their items.
   */
  public function testWork(): void {
    $this->fleet->add(['s1', 's2', 's3']);
    $this->fleet->addSettings('s3', 'if (!is_file("' . $this->stage->directory . '/cue-mended")) { throw new Exception("Broken settings."); }');
    $work = $this->command('work', '--sites=s*');
    $this->awaitOutput($work, 's3: Paused: Broken settings.');
    Wait::until(fn () => $this->cronLast('s1') && $this->cronLast('s2'), 'the rounds of the good sites');
    $this->stage->cue('mended');
    Wait::until(fn () => $this->cronLast('s3'), 'the round of the mended site');
    $this->assertEqualsCanonicalizing(['s1', 's2', 's3'], array_unique($this->stage->notes()));
    $connections = fn () => $this->site->value('SELECT COUNT(*) FROM information_schema.processlist WHERE db LIKE ?', "{$this->site->env['DB_NAME']}\\_s_");
    Wait::until(fn () => (int) $connections() === 0, 'all connections to be closed');

    $this->fleet->evaluate('s2', 'Drupal::queue("drucron_test:a")->createItem(["id" => "woken", "do" => ' . var_export(self::NAME, TRUE) . '])');
    $this->awaitEnd('woken');
    $this->assertSame(['s2'], $this->stage->notes('queue:'));
    // As from another host, which wakes nobody.
    $this->fleet->enqueue('s2', 'b', 'found');
    $this->awaitEnd('found');

    $work->signal(SIGTERM);
    $this->assertEnds(0, 'Stopped.', $work);
  }

  /**
   * A site whose jobs hang in all workers holds up no other.
   */
  public function testHungSite(): void {
    $this->site->configure(['slow_after' => '1h']);
    $this->fleet->add(['s1', 's2']);
    $this->fleet->enqueue('s1', 'a', ['id' => 'hangs', 'do' => 'wait never']);
    $this->fleet->enqueue('s1', 'b', ['id' => 'hangs too', 'do' => 'wait never']);
    $this->command('work', '--sites=s1,s2', '--no-hooks');
    $this->awaitStart('hangs');
    $this->awaitStart('hangs too');
    $this->fleet->evaluate('s2', 'Drupal::queue("drucron_test:a")->createItem("other")');
    $this->awaitEnd('other');
    $this->assertSame(['other'], $this->stage->ended());
  }

  /**
   * Sites come and go, and one without the module gets core's cron.
   */
  public function testAddedAndRemoved(): void {
    if (!getenv('ALL_CASES')) {
      $this->markTestSkipped('It takes half a minute.');
    }
    $this->fleet->add(['s1', 's2', 's3']);
    $work = $this->command('work', '--sites=s*');
    Wait::until(fn () => $this->cronLast('s1') && $this->cronLast('s2') && $this->cronLast('s3'), 'the first rounds');
    $this->fleet->add(['s4']);
    $this->fleet->evaluate('s4', 'Drupal::service("module_installer")->uninstall(["drucron"])');
    $this->fleet->enqueue('s2', 'a', 'from afar');
    $this->fleet->remove(['s1']);
    $this->awaitEnd('from afar');
    $this->awaitOutput($work, 'Removed: s1');
    $this->awaitOutput($work, "s4: It does not have drucron, and gets core's cron");
    Wait::until(fn () => $this->cronLast('s4'), "core's cron");
    $this->assertSame(1, array_count_values($this->stage->notes())['s4']);
  }

  /**
   * A supervisor of one site idles on two connections, also while it counts.
   */
  public function testConnectionsOfOneSite(): void {
    $this->fleet->add(['s1']);
    $this->fleet->addSettings('s1', '$settings["queue_service_drucron_test:c"] = "queue.drucron_test"');
    $this->site->start('php', self::BIN, "--root={$this->fleet->root}", '--uri=http://s1.test', 'drucron:work');
    Wait::until(fn () => $this->cronLast('s1'), 'the round');
    $this->fleet->enqueue('s1', 'c', 'counted');
    $this->awaitEnd('counted');
    $connections = fn () => (int) $this->site->value('SELECT COUNT(*) FROM information_schema.processlist WHERE db = ?', "{$this->site->env['DB_NAME']}_s1");
    Wait::until(fn () => $connections() === 2, 'two connections');
    $this->fleet->enqueue('s1', 'c', 'counted too');
    $this->awaitEnd('counted too');
    $this->assertSame(['counted', 'counted too'], $this->stage->ended('queue:'));
  }

  /**
   * Runs the copies, asserts the exit status, and gives the report by site.
   */
  private function runSites(int $status, string ...$arguments): array {
    $process = $this->command('run', '--sites=s*', '--format=json', ...$arguments);
    $this->assertSame($status, $process->wait(), $process->describe());
    return array_column(json_decode($process->output(), TRUE, flags: JSON_THROW_ON_ERROR)['sites'], NULL, 'site');
  }

  /**
   * Whether a copy has had a whole cron run.
   */
  private function cronLast(string $name): bool {
    return (bool) $this->site->value("SELECT 1 FROM {$this->fleet->table($name, 'key_value')} WHERE name = 'system.cron_last'");
  }

}
