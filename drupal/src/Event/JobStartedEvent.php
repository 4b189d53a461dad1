<?php

declare(strict_types=1);

namespace Drupal\drucron\Event;

use Drupal\Component\EventDispatcher\Event;

/**
 * A hook starts, or a process turns to a queue that has items.
 */
final class JobStartedEvent extends Event {

  public function __construct(
    public readonly string $job,
  ) {}

}
