<?php

declare(strict_types=1);

namespace Drupal\drucron_platform_test;

use Drupal\Core\Queue\DatabaseQueue;

/**
 * A subclass of core's queue with a table of its own, as queue_unique has.
 */
final class OwnTableQueue extends DatabaseQueue {

  public const TABLE_NAME = 'queue_own';

}
