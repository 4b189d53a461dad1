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

  /**
   * If set, it comes due only at this second of each interval of the clock.
   */
  private ?int $phase = NULL;

  public function __construct(float $seconds) {
    if ($seconds < 1) {
      throw new InvalidValueException('An interval must be at least one second.');
    }
    $this->seconds = (int) round($seconds);
  }

  /**
   * The same interval, at a place in it that a name decides.
   */
  public function spreadBy(string $name): self {
    $spread = clone $this;
    $spread->phase = (int) hexdec(substr(md5($name), 0, 7)) % $this->seconds;
    return $spread;
  }

  /**
   * {@inheritdoc}
   */
  public function next(int $mark): int {
    return $mark + $this->seconds - ($this->phase === NULL ? 0 : ($mark + $this->seconds - $this->phase) % $this->seconds);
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
