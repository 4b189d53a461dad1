<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Queue\ReliableQueueInterface;

/**
 * A HoldingRedisQueue around a queue that is reliable.
 */
final class ReliableHoldingRedisQueue extends HoldingRedisQueue implements ReliableQueueInterface {}
