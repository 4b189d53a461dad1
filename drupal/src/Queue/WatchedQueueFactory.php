<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Queue\QueueFactory;

/**
 * Core's factory, which tells of the queues whose items cannot be held singly.
 *
 * It is not final, because tests of core and other modules mock its class.
 */
class WatchedQueueFactory extends QueueFactory {

  /**
   * {@inheritdoc}
   *
   * @phpstan-param string $name
   */
  public function get($name, $reliable = FALSE) {
    $queue = parent::get($name, $reliable);
    if (!$queue instanceof DatabaseQueue) {
      HeldItems::noteOpened((string) $name);
    }
    return $queue;
  }

}
