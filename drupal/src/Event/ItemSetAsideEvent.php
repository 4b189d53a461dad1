<?php

declare(strict_types=1);

namespace Drupal\drucron\Event;

use Drupal\Component\EventDispatcher\Event;

/**
 * An item is no longer delivered, until it is retried.
 */
final class ItemSetAsideEvent extends Event {

  public function __construct(
    public readonly string $job,
    public readonly string $item,
    public readonly string $error,
  ) {}

}
