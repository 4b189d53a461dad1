<?php

declare(strict_types=1);

namespace Drupal\drucron\Schedule;

use Drupal\drucron\InvalidValueException;

/**
 * Every so many seconds, starting at once.
 */
final class IntervalSchedule extends Schedule {

  /**
   * The interval.
   */
  private readonly int $seconds;

  public function __construct(float $seconds) {
    if ($seconds < 1) {
      throw new InvalidValueException('An interval must be at least one second.');
    }
    $this->seconds = (int) round($seconds);
  }

  /**
   * {@inheritdoc}
   */
  public function next(int $mark): int {
    return $mark + $this->seconds;
  }

  /**
   * {@inheritdoc}
   */
  public function firstMark(int $now): int {
    return $now - $this->seconds;
  }

  /**
   * {@inheritdoc}
   */
  public function markAfter(int $due, int $now): int {
    // A trigger that comes a little late must not push back every later run.
    return $due <= $now && $now - $due <= min(60, $this->seconds / 4) ? $due : $now;
  }

  /**
   * {@inheritdoc}
   */
  public function signature(): string {
    return "{$this->seconds}s";
  }

}
