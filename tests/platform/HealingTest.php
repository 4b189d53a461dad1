<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\PlatformTestCase;
use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Wait;

/**
 * Nothing that drucron leaves in a queue needs drucron to undo it.
 */
final class HealingTest extends PlatformTestCase {

  private const ADD = 'php Drupal::queue("drucron_test:a")->createItem("%s"); return "queued"';

  /**
   * Core's cron works what a hook queues before and after an uninstall.
   */
  public function testUninstallDuringHook(): void {
    $this->stage->setHook(self::HOOK, [sprintf(self::ADD, 'before'), 'wait go', sprintf(self::ADD, 'after')]);
    $supervisor = $this->startHook();
    // Its container is from before the uninstall.
    $bystander = $this->site->startCode('
      $tables = Drupal::service(Drupal\drucron\Database\Tables::class);
      for (($stage = Drupal\drucron_test\Stage::current())->cue("booted"); !$stage->isCued("go");) { $tables->createMissing(); usleep(20000); }');
    Wait::until(fn () => $this->stage->isCued('booted'));
    $this->site->evaluate('Drupal::service("module_installer")->uninstall(["drucron"], FALSE)');
    $this->stage->cue('go');
    $bystander->succeed();
    $this->assertEnds(4, 'no longer installed', $supervisor);

    $this->assertSame([], $this->site->evaluate('return Drupal::database()->schema()->findTables("drucron\_%")'));
    $this->stage->setHook(self::HOOK, []);
    $this->assertTrue($this->site->cron());
    $this->assertSame(['before', 'after'], $this->stage->ended('queue:'));
  }

  /**
   * The collection of garbage leaves a running hook's items, but not for ever.
   */
  public function testHungHook(): void {
    // A subclass, which has core's own collection.
    $this->site->addSettings('$settings["queue_service_drucron_test:c"] = "queue.drucron_test"');
    $this->stage->setHook(self::HOOK, [sprintf(self::ADD, 'of hook'), 'wait never']);
    $this->startHook();
    $this->site->enqueue('c', 'of subclass');
    $this->awaitEnd('of subclass');
    $this->command('run', 'system_cron')->succeed();
    $this->site->evaluate('Drupal::queue($args[0])->garbageCollection()', self::QUEUE);
    [$mark] = array_values($this->site->items('a'));
    $this->assertEqualsWithDelta($this->deliveries(self::HOOK)[0]['time'] + 900, -$mark / 1e6, 30);
    ($status = $this->command('status', '--format=json'))->wait();
    $this->assertMatchesRegularExpression('/"ready": 0,\s+"leased": 0,\s+"delayed": 1/', $status->output());
    // As if lock_timeout had passed.
    $this->site->sql('UPDATE queue SET expire = expire + 901000000');
    $this->awaitEnd('of hook');
  }

  /**
   * Unlocking frees a dead hook's items, also in a PHP without the extension.
   */
  public function testUnlock(): void {
    $this->stage->setHook(self::HOOK, [sprintf(self::ADD, 'of hook'), 'wait never']);
    $this->startHook()->killAll();
    $this->withoutExtension(fn () => $this->assertEnds(0, 'Freed what process', $this->command('unlock', '--force')));
    $this->assertSame(['of hook' => 0], $this->site->items('a'));
  }

  /**
   * An uninstall without the extension ends leases of a day.
   */
  public function testLongLeasesAtUninstall(): void {
    $this->site->addSettings('$settings["queue_default"] = "queue.drucron_test"');
    $this->site->enqueue('a', ['id' => 'killed', 'do' => 'kill']);
    $this->site->startCron()->wait();
    // This one's backend was away when it was to be given back.
    $this->site->sql("INSERT INTO queue (name, created, expire, data) SELECT 'drucron_test:b', created, expire, data FROM queue");
    $this->site->sql("INSERT INTO drucron_owner (id, host, job, item, fingerprint, held_until) SELECT 'left', '', ?, ?, fingerprint, held_until FROM drucron_owner", self::B, $this->site->value('SELECT MAX(item_id) FROM queue'));
    $this->assertGreaterThan(time() + 80000, $this->site->value('SELECT MIN(expire) FROM queue'));
    $this->withoutExtension(fn () => $this->site->uninstall('drucron'));
    $this->assertLessThanOrEqual(time() + 30, $this->site->value('SELECT MAX(expire) FROM queue'));
  }

  /**
   * Core's loop ends a dead process's lease of a day, once its lock is over.
   */
  public function testLongLeaseWithoutExtension(): void {
    $this->site->addSettings('$settings["queue_default"] = "queue.drucron_test"');
    $this->site->enqueue('a', ['id' => 'killed', 'do' => 'kill', 'times' => 1]);
    $this->site->startCron()->wait();
    $this->site->sql('DELETE FROM semaphore');
    $this->withoutExtension(function (): void {
      $this->assertTrue($this->site->cron());
      $this->assertSame([], $this->stage->ended('queue:'), 'It may be alive.');
      $this->site->sql('UPDATE drucron_owner SET beat = beat - 901000');
      $this->assertTrue($this->site->cron());
    });
    $this->assertSame(['killed'], $this->stage->ended('queue:'));
  }

  /**
   * A hook that never rests cannot starve a queue that waits as a whole.
   */
  public function testHookThatOnlyCounts(): void {
    $this->site->addSettings('$settings["queue_default"] = "queue.drucron_test"');
    $this->site->configure(['hook_schedule' => '1s']);
    $this->stage->setHook(self::HOOK, [
      'php return Drupal::queue("drucron_test:a")->numberOfItems()',
      'php $stage = Drupal\drucron_test\Stage::current(); while (!$stage->isCued("run " . count($stage->notes()))) { usleep(5000); }',
    ]);
    $this->site->configure(jobs: [self::A => ['enabled' => FALSE]]);
    $this->site->enqueue('a', 'waiting');
    $this->startHook();
    $this->stage->cue('run 1');
    Wait::until(fn () => count($this->stage->notes()) === 2, 'the second run');
    $this->command('run', self::A)->succeed();
    $this->assertSame(['waiting'], $this->stage->ended('queue:'));
  }

  /**
   * After a reboot, the status does not take the dead process for alive.
   */
  public function testReboot(): void {
    if ($this->site->env['DB_KIND'] !== 'pgsql') {
      $this->markTestSkipped('Needs PostgreSQL, which has sessions but no heartbeat.');
    }
    $this->stage->setHook(self::HOOK, 'wait never');
    $run = $this->site->startCron();
    $this->awaitStart(self::HOOK);
    $this->site->sql('UPDATE drucron_owner SET since = since - 400000');
    unlink('/dev/shm/drucron-' . $this->site->value('SELECT id FROM drucron_owner'));
    $status = function (): string {
      ($command = $this->command('status'))->wait();
      return $command->output();
    };
    $this->assertStringContainsString('kill -9', $status());

    $run->kill();
    Wait::until(fn () => !$this->site->sql("SELECT pid FROM pg_stat_activity WHERE application_name LIKE 'drucron %'"));
    $this->assertStringContainsString('A run was killed', $text = $status());
    $this->assertStringNotContainsString('kill -9', $text);
    $this->assertEnds(0, 'Freed what process', $this->command('unlock', self::HOOK, '--force'));
  }

  /**
   * Starts a supervisor, and waits for the hook's first note.
   */
  private function startHook(): Process {
    $supervisor = $this->command('work');
    Wait::until($this->stage->notes(...), fn () => "the hook\n" . $supervisor->describe());
    return $supervisor;
  }

}
