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
    if (is_array($value) && !array_is_list($value)) {
      throw new InvalidValueException('It takes a list of the waits themselves, such as 10s, 20s, 40s, and no named values.');
    }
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
    if (preg_match('/(?<![\d,])\d,\d{3}(?![\d,])|[1-9]\.\d{3}(?!\d)|\d,\d.*[,;] |[,;] .*\d,\d/', $text)) {
      throw new InvalidValueException('A comma or point between digits could mean decimals or thousands. Write the waits like 90s, 1.5h, 1800s.');
    }
    // A comma in "1,5h" is left for Duration to refuse.
    $parts = preg_split('/;|(?<!\d),|,(?!\d+ ?[a-z])/i', trim($text, '[] '), -1, PREG_SPLIT_NO_EMPTY) ?: [$text];
    if (count($parts) > self::MOST_WAITS) {
      throw new InvalidValueException('It takes at most ' . self::MOST_WAITS . ' waits. The last one is repeated.');
    }
    $waits = array_map(self::wait(...), $parts);
    foreach (array_keys(preg_grep('/[a-z]/i', $parts, PREG_GREP_INVERT) ?: []) as $index) {
      if (!self::isClearlySeconds($parts, $waits, $index)) {
        throw new InvalidValueException('"' . trim($parts[$index]) . '" could be seconds, or share the unit of another wait. Give each wait its unit, as in 1m, 5m, 15m.');
      }
    }
    return $waits;
  }

  /**
   * Whether a number without a unit cannot be meant to have a neighbour's.
   *
   * @phpstan-param list<string> $parts
   * @phpstan-param list<int> $waits
   */
  private static function isClearlySeconds(array $parts, array $waits, int $index): bool {
    foreach (preg_grep('/[a-z]/i', $parts) ?: [] as $other => $text) {
      // The first in a unit other than seconds.
      if ((int) round((float) $text) !== $waits[$other]) {
        // Waits grow, so "90, 1h" is not 90 hours and then one.
        return $other === $index + 1 && (float) $text < $waits[$index];
      }
    }
    return TRUE;
  }

  /**
   * Reads one wait.
   */
  private static function wait(string $text): int {
    $seconds = Duration::seconds($text);
    // "1h 30m" is one wait, but "10s 1m" is two without their comma.
    if (preg_match('/^ ?([\d.]+ ?([a-z]+)).*\d/i', $text, $first) && $seconds - Duration::seconds($first[1]) >= Duration::seconds("1$first[2]")) {
      throw new InvalidValueException('Put commas between the waits, as in 10s, 1m, 10m.');
    }
    return $seconds >= 1 && $seconds <= 365 * 86400 ? (int) round($seconds) : throw new InvalidValueException('Each wait must be from 1s to 365d.');
  }

}
