<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drupal\Core\DependencyInjection\ContainerBuilder;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * The faults of core's cron that drucron does not have.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class CoreFaultsTest extends CronTestBase {

  /**
   * Tests an Error, an endless requeue and a worker that cannot be built.
   */
  public function testTheRestStillRuns(): void {
    $this->reset(['broken' => ['cron' => ['time' => 15], 'broken' => TRUE], 'a' => 15, 'b' => 15]);
    $this->stage->setHook('drucron_test_cron', 'throw TypeError');
    $this->enqueue('broken', 'waits');
    $this->enqueue('a', ['id' => 'error', 'do' => 'throw TypeError'], 'after error');
    $this->enqueue('b', ['id' => 'again', 'do' => 'requeue'], 'after again');

    $this->assertTrue($this->cron());
    $this->assertSame(['drucron_test_late_cron'], $this->stage->ended('drucron_test'));
    // On a busy machine the tries can pass for steps of work, and more follow.
    $started = $this->stage->started('queue:');
    $this->assertSame(['error', 'after error', ...array_fill(0, 5, 'again'), 'after again'], array_slice($started, 0, 8));
    $this->assertLessThan(50, count($started));
    $this->assertSame(\Drupal::time()->getRequestTime(), \Drupal::state()->get('system.cron_last'));
    $this->assertSame(['waits' => 0], $this->items('broken'));
    $this->assertSame(['error'], array_keys($this->items('a')));
    $this->assertSame(['again' => 0], $this->items('b'));
    $this->assertStringContainsString('TypeError: Scripted failure of drucron_test_cron.', $this->log());
    $this->assertStringContainsString('TypeError: Scripted failure of error.', $this->log());
    $this->assertStringContainsString('The worker of drucron_test:broken cannot be built.', $this->log());
    $this->assertStore('drucron_test:a');
    $this->assertStore('drucron_test:b');
  }

  /**
   * Tests how long a suspended queue is waited for.
   */
  public function testSuspensions(): void {
    $this->enqueue('a', ['id' => 'once', 'do' => 'suspend 0.9', 'times' => 1]);
    $this->enqueue('b', 'meanwhile');
    $this->assertTrue($this->cron());
    $starts = $this->stage->journal('start', 'queue:');
    $this->assertSame(['once', 'meanwhile', 'once'], array_column($starts, 'id'));
    $this->assertGreaterThanOrEqual(0.9, $starts[2]['time'] - $starts[0]['time']);
    $this->assertStore('drucron_test:a');

    // Without progress, for no longer than suspendMaximumWait.
    $this->reset();
    $this->enqueue('a', ['id' => 'always', 'do' => 'suspend 1.1']);
    $this->assertTrue($this->cron());
    $this->assertSame(['always', 'always'], $this->stage->started('queue:'));
    $this->assertSame(['always' => 0], $this->items('a'));

    // With progress, for no longer than the budget or the run's deadline.
    $stumbling = fn (string $work) => array_map(fn ($id) => ['id' => $id, 'do' => [$work, 'suspend 0.1'], 'times' => 1], self::ids('x', 30));
    $this->reset(['a' => 1]);
    $this->enqueue('a', ...$stumbling('sleep 0.4'));
    $this->assertTrue($this->cron());
    $this->assertGreaterThanOrEqual(28, count($this->items('a')));

    $this->reset(['a' => 15]);
    $this->config('drucron.settings')->set('suspend_deadline', '0.5s')->save();
    $this->enqueue('a', ...$stumbling('sleep 0'));
    $this->assertTrue($this->cron());
    $this->assertGreaterThanOrEqual(25, count($this->items('a')));
  }

  /**
   * {@inheritdoc}
   */
  public function register(ContainerBuilder $container): void {
    parent::register($container);
    $container->setParameter('queue.config', ['suspendMaximumWait' => 2.0]);
  }

}
