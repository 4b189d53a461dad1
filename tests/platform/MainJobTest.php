<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\PlatformTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * What cron must do on any database and any PHP.
 */
final class MainJobTest extends PlatformTestCase {

  /**
   * Tests hooks, each outcome of an item, and the time of the last run.
   */
  public function testRun(): void {
    $this->stage->setHook('drucron_test_cron', 'throw TypeError');
    $this->createItems(['first', ['id' => 'failing', 'do' => 'throw'], ['id' => 'later', 'do' => 'delay 600'], 'last']);
    $this->assertTrue($this->site->cron());

    $this->assertSame(['drucron_test_cron', 'drucron_test_late_cron', 'first', 'failing', 'later', 'last'], $this->stage->started());
    $this->assertSame(['failing', 'later'], array_keys($this->site->items('a')));
    $this->assertEqualsWithDelta(time() + 600, $this->site->items('a')['later'], 60);
    $this->assertNotNull($this->site->cronLast());
    $this->assertSame($this->isNative() ? 'native' : 'portable', $this->lastStore());
  }

  /**
   * Tests that a second run is refused while the first holds the lock.
   */
  public function testLock(): void {
    $this->createItems([['id' => 'held', 'do' => 'wait go']]);
    $first = $this->site->startCron();
    $this->awaitStart('held');
    $this->assertFalse($this->site->cron());
    $this->stage->cue('go');
    $this->assertSame('true', $first->succeed());
    $this->assertSame(['held'], $this->stage->started('queue:'));
  }

  /**
   * Tests that exit() in an item holds up neither the lock nor other items.
   */
  public function testExit(): void {
    $this->createItems(['before', ['id' => 'exits', 'do' => 'exit 7', 'times' => 1], 'after']);
    $this->assertSame(7, $this->site->startCron()->wait());
    $this->assertTrue($this->site->cron());
    $this->assertEqualsCanonicalizing(['before', 'exits', 'exits', 'after'], $this->stage->started('queue:'));
    $this->assertSame(0, $this->countItems());
  }

  /**
   * Tests that the retry of a killed item finds the lock free that it had.
   */
  public function testLockOfKilledItem(): void {
    $this->createItems([self::killedWithLock()]);
    $this->assertSame(128 + SIGKILL, $this->site->startCron()->wait());
    $this->assertTrue($this->site->cron());
    $this->assertSame(['killed'], $this->stage->ended('queue:'));
  }

  /**
   * Tests that a worker which hides its lost connection gets its item again.
   */
  public function testLockWithoutConnection(): void {
    if ($this->site->env['DB_KIND'] === 'sqlite') {
      $this->markTestSkipped('Needs a database server.');
    }
    $cut = $this->isNative() ? 'KILL CONNECTION_ID()' : 'SELECT pg_terminate_backend(pg_backend_pid())';
    $item = [
      'id' => 'cut',
      'do' => [
        'php return Drupal::lock()->acquire("first") ? "has it" : "skips"',
        "php try { count(Drupal\\drucron_test\\Stage::current()->started('queue:')) > 1 || Drupal::database()->query('$cut'); } catch (Exception) {}",
      ],
    ];
    $this->createItems([$item]);
    $this->assertTrue($this->site->cron());
    $this->assertSame(['has it', 'has it'], $this->stage->notes());
    $this->assertSame(0, $this->countItems());
  }

  /**
   * Tests that another host leaves a long item alone while its session lasts.
   */
  public function testLongItemOnAnotherHost(): void {
    if ($this->site->env['DB_KIND'] !== 'pgsql') {
      $this->markTestSkipped('Needs PostgreSQL: it is about the sign of life there.');
    }
    $this->createItems([['id' => 'long', 'do' => 'wait never', 'times' => 1]]);
    $run = $this->site->startCron();
    $this->awaitStart('long');
    unlink('/dev/shm/drucron-' . $this->site->value('SELECT id FROM drucron_owner'));
    $age = fn () => $this->site->sql('UPDATE drucron_owner SET beat = beat - patience - 1, since = since - patience - 1');
    $age();
    $this->assertTrue($this->site->cron());
    $this->assertSame(['long'], $this->stage->started('queue:'));

    $run->kill();
    Wait::until(fn () => !$this->site->sql("SELECT 1 FROM pg_stat_activity WHERE application_name LIKE 'drucron %'"));
    $age();
    $this->assertTrue($this->site->cron());
    $this->assertSame(['long'], $this->stage->ended('queue:'));
  }

  /**
   * Tests that a time limit stops a hot loop, which a JIT would have compiled.
   */
  public function testTimeLimit(): void {
    $this->site->configure(jobs: ['queue:' . self::QUEUE => ['time_limit' => '0.5s']]);
    $this->createItems([['id' => 'spins', 'do' => 'spin 50'], 'after']);
    $this->assertTrue($this->site->cron());
    $this->assertSame(['after'], $this->stage->ended('queue:'));
    $this->assertSame(['spins'], array_keys($this->site->items('a')));
  }

}
