<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue;

use Drupal\Component\Datetime\DateTimePlus;
use Drupal\drucron\Duration;
use Drupal\drucron\InvalidValueException;

/**
 * Turns a delay, as a developer gives it, into an item's expire value.
 */
final class Delay {

  /**
   * The expire value for a delay from a Unix time; 0 if it is over already.
   *
   * @throws \Drupal\drucron\InvalidValueException
   */
  public static function expire(int|float|string|\DateTimeInterface|DateTimePlus $delay, float $now): int {
    $seconds = match (TRUE) {
      is_object($delay) => (float) $delay->format('U.u') - $now,
      is_string($delay) => self::parse($delay, $now),
      default => $delay,
    };
    if (is_nan($seconds) || $seconds > Duration::LONGEST) {
      throw new InvalidValueException('A delay can be ten years at most. A number counts as seconds from now; give a point in time as a date.');
    }
    // An item is freed once the clock's whole seconds have passed this value.
    return $seconds > 0 ? (int) ceil($now + $seconds) - 1 : 0;
  }

  /**
   * The seconds of a duration, or until a date.
   */
  private static function parse(string $text, float $now): float {
    $text = InvalidValueException::unlessText($text);
    $date = date_parse($text);
    // PHP would read "10m" as a date too, and "5" as nothing.
    if (!is_int($date['year']) || !is_int($date['day']) || $date['error_count'] > 0 || is_numeric($text)) {
      return Duration::seconds($text);
    }
    if ($date['warning_count'] > 0) {
      throw new InvalidValueException("There is no such date as \"$text\".");
    }
    return (float) (new \DateTimeImmutable($text))->format('U.u') - $now;
  }

}
