<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Functional\Core;

use Drupal\Tests\drucron\Traits\StoreAssertionTrait;
use Drupal\Tests\system\Functional\System\CronRunTest as CoreCronRunTest;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * Core's tests of cron on the web, with drucron as the cron service.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class CronRunTest extends CoreCronRunTest {

  use StoreAssertionTrait;

  private const QUEUE = 'cron_queue_test_deriver:foo';

  /**
   * {@inheritdoc}
   */
  protected static $modules = ['drucron', 'cron_queue_test'];

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    \Drupal::queue(self::QUEUE)->createItem('foo');
  }

  /**
   * {@inheritdoc}
   */
  protected function initFrontPage(): void {
    // Under FPM, Automated Cron would still be running when the test starts.
    \Drupal::state()->set('system.cron_last', time());
    parent::initFrontPage();
  }

  /**
   * {@inheritdoc}
   */
  protected function assertPostConditions(): void {
    parent::assertPostConditions();
    // Automated Cron may still be at work, after its response.
    $this->assertFalse(\Drupal::lock()->wait('cron', 60));
    $this->assertStore(self::QUEUE);
    $this->assertSame(0, \Drupal::queue(self::QUEUE)->numberOfItems());
  }

}
