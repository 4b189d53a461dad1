<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\BackendTestCase;

/**
 * The guarantees on a subclass of the database queue with a table of its own.
 */
final class OwnTableQueueTest extends BackendTestCase {

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->site->install('drucron_platform_test');
    $this->site->addSettings('$settings["queue_default"] = "queue.platform_own_table"');
    $this->startIdsAnew();
  }

  /**
   * {@inheritdoc}
   */
  protected function startIdsAnew(): void {
    $this->truncate('queue_own');
  }

}
