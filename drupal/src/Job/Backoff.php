<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

use Drupal\drucron\Duration;
use Drupal\drucron\InvalidValueException;

/**
 * Reads a queue's own waits between attempts.
 */
final class Backoff {

  private const MOST_WAITS = 20;

  /**
   * The waits as text. YAML makes a list of "[10s, 1m]".
   *
   * @throws \Drupal\drucron\InvalidValueException
   */
  public static function text(mixed $value): string {
    return is_array($value) ? implode(', ', array_map(InvalidValueException::unlessText(...), $value)) : InvalidValueException::unlessText($value);
  }

  /**
   * The seconds of each wait in text such as "10s, 1m, 10m".
   *
   * @phpstan-return list<int>
   *
   * @throws \Drupal\drucron\InvalidValueException
   */
  public static function waits(string $text): array {
    if (preg_match('/^(none|off|no|0)?$/iD', $text)) {
      return [];
    }
    // A comma in "1,5h" is left for Duration to refuse.
    $parts = preg_split('/;|(?<!\d),|,(?!\d+ ?[a-z])/i', trim($text, '[] '), -1, PREG_SPLIT_NO_EMPTY) ?: [$text];
    if (count($parts) > self::MOST_WAITS) {
      throw new InvalidValueException('It takes at most ' . self::MOST_WAITS . ' waits. The last one is repeated.');
    }
    return array_map(self::wait(...), $parts);
  }

  /**
   * Reads one wait.
   */
  private static function wait(string $text): int {
    $seconds = Duration::seconds($text);
    // "1h 30m" is one wait, but "10s 1m" is two without their comma.
    if (preg_match('/^ ?([\d.]+ ?[a-z]+).*\d/i', $text, $first) && 2 * Duration::seconds($first[1]) <= $seconds) {
      throw new InvalidValueException('Put commas between the waits, as in 10s, 1m, 10m.');
    }
    return $seconds >= 1 && $seconds <= 365 * 86400 ? (int) round($seconds) : throw new InvalidValueException('Each wait must be from 1s to 365d.');
  }

}
