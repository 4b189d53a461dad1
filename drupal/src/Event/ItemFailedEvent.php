<?php

declare(strict_types=1);

namespace Drupal\drucron\Event;

use Drupal\Component\EventDispatcher\Event;

/**
 * An item's worker threw, or ended its process.
 */
final class ItemFailedEvent extends Event {

  public function __construct(
    public readonly string $job,
    public readonly string $item,
    public readonly string $error,
  ) {}

}
