<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drucron\DatabaseException;
use Drupal\Core\DependencyInjection\ContainerBuilder;
use Drupal\Core\Lock\DatabaseLockBackend;
use Drupal\Core\Lock\LockBackendInterface;
use Drupal\drucron_test\OtherLock;
use Drupal\drucron_test\StockCron;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * Stock cron and drucron exclude each other, whatever the lock service.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class LockTest extends CronTestBase {

  private const REFUSED = 'Attempting to re-run cron while it is already running.';

  /**
   * What the lock service is: "core", "replaced", "decorated" or "aliased".
   */
  private string $kind = 'core';

  /**
   * {@inheritdoc}
   */
  public function register(ContainerBuilder $container): void {
    parent::register($container);
    match ($this->kind) {
      'core' => NULL,
      'replaced' => $container->register('lock', OtherLock::class),
      'decorated' => $container->register('other_lock', OtherLock::class)->setDecoratedService('lock'),
      'aliased' => $container->register('other_lock', OtherLock::class) && $container->setAlias('lock', 'other_lock'),
    };
  }

  /**
   * Tests both directions with each kind of service.
   */
  public function testExclusion(): void {
    foreach (['core', 'replaced', 'decorated', 'aliased'] as $this->kind) {
      $this->container->get('kernel')->rebuildContainer();
      $this->reset();
      $this->enqueue('a', ['id' => 'item', 'do' => self::calling(fn () => StockCron::run($this->rivalLock()))]);
      $this->stage->setHook('drucron_test_cron', self::calling(fn () => $this->cron()), 1);

      $this->assertTrue($this->cron(), $this->kind);
      $this->assertSame([FALSE, FALSE], $this->stage->notes(), "$this->kind: cron inside cron, and stock cron.");
      $this->assertSame(2, substr_count($this->log(), self::REFUSED));
      $this->assertStore('drucron_test:a');
      $this->assertTrue($this->rivalLock()->lockMayBeAvailable('cron'), "$this->kind: released.");

      $this->reset();
      $this->stage->setHook('drucron_test_cron', self::calling(fn () => $this->cron()), 1);
      $this->assertTrue(StockCron::run($this->rivalLock()));
      $this->assertSame([FALSE], $this->stage->notes(), "$this->kind: drucron during stock cron.");
      $this->assertSame(1, substr_count($this->log(), self::REFUSED));
      $this->assertHookRuns(0);

      $this->assertTrue($this->rivalLock()->acquire('cron', 0.001));
      usleep(5000);
      $this->assertTrue($this->cron(), "$this->kind: a lock that has expired.");
      $this->assertHookRuns(1);
    }
  }

  /**
   * Tests that a database error is not taken for another run.
   */
  public function testDatabaseError(): void {
    $this->enqueue('a', 'item');
    foreach (['semaphore', 'drucron_owner'] as $table) {
      $this->database->schema()->renameTable($table, 'intact');
      $this->database->schema()->createTable($table, ['fields' => ['other' => ['type' => 'int']]]);
      try {
        $this->cron();
        $this->fail("Cron ran without the columns of $table.");
      }
      catch (DatabaseException $e) {
        $this->assertStringContainsString('column', $e->getMessage());
        $this->assertStringContainsString($e->getMessage(), $this->log());
      }
      $this->assertStringNotContainsString(self::REFUSED, $this->log());
      $this->database->schema()->dropTable($table);
      $this->database->schema()->renameTable('intact', $table);
    }
    $this->assertSame([], $this->stage->started());
    $this->assertTrue($this->cron());
    $this->assertStore('drucron_test:a');
  }

  /**
   * The lock service of another process.
   */
  private function rivalLock(): LockBackendInterface {
    return $this->kind === 'core' ? new DatabaseLockBackend($this->database) : new OtherLock();
  }

}
