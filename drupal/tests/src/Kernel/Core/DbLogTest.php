<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel\Core;

use Drupal\Tests\dblog\Kernel\DbLogTest as CoreDbLogTest;
use Drupal\Tests\drucron\Traits\StoreAssertionTrait;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * Core's count of cron's log entries, with drucron as the cron service.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class DbLogTest extends CoreDbLogTest {

  use StoreAssertionTrait;

  /**
   * {@inheritdoc}
   */
  protected static $modules = ['drucron', 'cron_queue_test'];

  /**
   * {@inheritdoc}
   */
  public function testDbLogCron(): void {
    // Or System's hook would ask drupal.org.
    $this->config('system.advisories')->set('enabled', FALSE)->save();
    \Drupal::queue('cron_queue_test_deriver:foo')->createItem('foo');
    parent::testDbLogCron();
    $this->assertHookRuns(2, 'dblog_cron');
    $this->assertStore('cron_queue_test_deriver:foo');
  }

}
