<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\BackendTestCase;

/**
 * The guarantees on a queue whose ids are missing or new at each delivery.
 */
final class ReceiptQueueTest extends BackendTestCase {

  protected const BY_ID = FALSE;

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->site->install('drucron_platform_test');
    $this->site->addSettings('$settings["queue_default"] = "queue.platform_receipt"');
    $this->startIdsAnew();
  }

  /**
   * {@inheritdoc}
   */
  protected function startIdsAnew(): void {
    $this->truncate('queue_own');
  }

}
