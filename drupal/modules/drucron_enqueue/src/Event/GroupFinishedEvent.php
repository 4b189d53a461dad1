<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue\Event;

use Drupal\Component\EventDispatcher\Event;

/**
 * A group is closed, and each item has succeeded, been set aside or discarded.
 *
 * If a listener throws or its process dies, all listeners get it again.
 */
final class GroupFinishedEvent extends Event {

  public function __construct(
    public readonly int $id,
    public readonly string $label,
    // As given to Enqueuer::group().
    public readonly mixed $context,
    public readonly bool $cancelled,
    public readonly int $total,
    public readonly int $done,
    // Set aside.
    public readonly int $failed,
    public readonly int $discarded,
  ) {}

  /**
   * Whether it was not cancelled, and no item was set aside or discarded.
   */
  public function allSucceeded(): bool {
    return !$this->cancelled && $this->done === $this->total;
  }

}
