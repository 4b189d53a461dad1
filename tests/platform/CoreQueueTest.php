<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\BackendTestCase;

/**
 * The guarantees on core's database queue.
 */
final class CoreQueueTest extends BackendTestCase {

  protected const IS_CORE = TRUE;

  /**
   * {@inheritdoc}
   */
  protected function startIdsAnew(): void {
    $this->truncate('queue');
  }

}
