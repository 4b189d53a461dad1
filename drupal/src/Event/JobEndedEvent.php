<?php

declare(strict_types=1);

namespace Drupal\drucron\Event;

use Drupal\Component\EventDispatcher\Event;
use Drupal\drucron\Job\JobOutcome;

/**
 * A job that had started has ended, in this process or in one that died.
 */
final class JobEndedEvent extends Event {

  public function __construct(
    public readonly string $job,
    public readonly JobOutcome $outcome,
    public readonly float $seconds,
    public readonly ?string $error,
  ) {}

}
