<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Queue\QueueFactory;

/**
 * Core's factory, which sees to it that new items of any queue can be held.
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
    $queue = $this->queues[$name] = HoldingRedisQueue::wrap($queue, (string) $name);
    if (!$queue instanceof DatabaseQueue && !$queue instanceof HoldingRedisQueue) {
      HeldItems::noteOpened((string) $name);
    }
    return HeldItems::hook() === HeldItems::COLLECTOR ? DatabaseQueue::collectorOf($queue, (string) $name) : $queue;
  }

}
