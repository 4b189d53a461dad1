<?php

declare(strict_types=1);

namespace Drupal\drucron\Event;

use Drupal\Component\EventDispatcher\Event;

/**
 * Items are about to be deleted unworked: those with the ids, or with NULL all.
 */
final class DiscardingEvent extends Event {

  public function __construct(public readonly string $queue, public readonly ?array $items) {}

}
