<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel\Core;

use Drupal\drucron\Database\Tables;
use Drupal\Tests\drucron\Traits\StoreAssertionTrait;
use Drupal\Tests\system\Kernel\System\CronQueueTest as CoreCronQueueTest;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * Core's tests of cron queues, with drucron as the cron service.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class CronQueueTest extends CoreCronQueueTest {

  use StoreAssertionTrait;

  /**
   * The queue that each test works, and its store if it has a class of its own.
   */
  private const WORKED = [
    'testDelayException' => ['cron_queue_test_database_delay_exception', 'portable'],
    'testLeaseTime' => ['cron_queue_test_lease_time'],
    'testUncaughtExceptions' => ['cron_queue_test_exception'],
    'testSuspendQueueException' => ['cron_queue_test_suspend'],
    'testRequeueException' => ['cron_queue_test_requeue_exception'],
    'testQueueWorkerDeriver' => ['cron_queue_test_deriver:foo'],
  ];

  /**
   * {@inheritdoc}
   */
  protected static $modules = ['drucron'];

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->container->get(Tables::class)->createMissing();
    // Drupal 10's test takes the service before it has replaced the queues.
    $this->container->set('cron', NULL);
    $this->cron = \Drupal::service('cron');
  }

  /**
   * {@inheritdoc}
   */
  protected function assertPostConditions(): void {
    parent::assertPostConditions();
    $worked = self::WORKED[method_exists($this, 'name') ? $this->name() : $this->getName()] ?? NULL;
    if ($worked) {
      $this->assertStore(...$worked);
    }
  }

}
