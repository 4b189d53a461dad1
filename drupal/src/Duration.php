<?php

declare(strict_types=1);

namespace Drupal\drucron;

/**
 * Reads and writes spans of time.
 */
final class Duration {

  /**
   * The seconds in each unit, by a pattern for its spellings.
   */
  private const UNITS = [
    'ms|msecs?|milliseconds?' => 0.001,
    's|secs?|seconds?' => 1,
    'm|mins?|minutes?' => 60,
    'h|hrs?|hours?' => 3600,
    'd|days?' => 86400,
    'w|wks?|weeks?' => 604800,
  ];

  public const LONGEST = 3650 * 86400;

  /**
   * Reads seconds, or text such as "15m", "2 hours", "1h 30min" or "PT15M".
   *
   * @throws \Drupal\drucron\InvalidValueException
   */
  public static function seconds(mixed $value): float {
    $typed = InvalidValueException::unlessText($value);
    $text = strtolower($typed);
    if (preg_match('/^p(?=.*\d)(\d+w)?(\d+d)?(?:t([\d.hms]+))?$/D', $text, $iso)) {
      $text = implode('', array_slice($iso, 1));
    }
    if (preg_match('/\d,\d/', $text)) {
      throw new InvalidValueException("The comma in \"$typed\" could mean decimals or thousands. Write 1.5h or 1500s.");
    }
    $text = preg_replace('/^(\d*\.?\d+)$/D', '$1s', $text) ?? '';

    $part = '(\d*\.?\d+) ?([a-z]+)\.?(?:,? and |,? |,)?';
    if (!preg_match("/^(?:$part)+$/D", $text)) {
      throw new InvalidValueException("\"$typed\" is not a duration. Write it like 90s, 15m, 2 hours or 1h 30m.");
    }
    preg_match_all("/$part/", $text, $parts, PREG_SET_ORDER);
    $seconds = 0.0;
    foreach ($parts as [, $number, $unit]) {
      $seconds += (float) $number * self::unit($unit);
    }
    if ($seconds > self::LONGEST) {
      throw new InvalidValueException("\"$typed\" is longer than ten years.");
    }
    return $seconds;
  }

  /**
   * Writes a span for people: "250ms", "1.5s", "15m", "2h 5m", "3d 4h".
   */
  public static function format(float $seconds): string {
    if ($seconds > 0 && $seconds < 0.9995) {
      return round($seconds * 1000, $seconds < 0.01 ? 1 : 0) . 'ms';
    }
    if ($seconds < 59.95) {
      return round(max($seconds, 0), 1) . 's';
    }
    $whole = (int) round($seconds);
    [$large, $largeName, $small, $smallName] = match (TRUE) {
      $whole >= 86400 => [86400, 'd', 3600, 'h'],
      $whole >= 3600 => [3600, 'h', 60, 'm'],
      default => [60, 'm', 1, 's'],
    };
    $rest = intdiv($whole % $large, $small);
    return intdiv($whole, $large) . $largeName . ($rest > 0 ? " $rest$smallName" : '');
  }

  /**
   * The seconds in a unit.
   */
  private static function unit(string $name): float {
    foreach (self::UNITS as $spellings => $seconds) {
      if (preg_match("/^(?:$spellings)$/D", $name)) {
        return $seconds;
      }
    }
    throw new InvalidValueException(preg_match('/^(mo|y)/', $name)
      ? 'Months and years have no fixed length. Use days, or as a schedule @monthly or @yearly.'
      : "\"$name\" is not a unit of time. Use s, m, h, d or w.");
  }

}
