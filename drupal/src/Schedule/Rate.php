<?php

declare(strict_types=1);

namespace Drupal\drucron\Schedule;

use Drupal\drucron\Duration;
use Drupal\drucron\InvalidValueException;

/**
 * A rate limit as people write it: "100/m", "2 per second" or "1/5s".
 */
final class Rate {

  /**
   * For at most so many seconds, a backlog's permits add up.
   */
  private const SAVING = 10;

  /**
   * The seconds between two items; 0 for no limit.
   *
   * @throws \Drupal\drucron\InvalidValueException
   */
  public static function interval(string $typed): float {
    [$items, $seconds] = self::parse($typed);
    return $seconds / $items;
  }

  /**
   * The most items of a backlog's batch; 0 for a rate that counts batches.
   *
   * @throws \Drupal\drucron\InvalidValueException
   */
  public static function burst(string $typed): int {
    [$items, $seconds] = self::parse($typed);
    return preg_match('/batch/i', $typed) ? 0 : max((int) ($items * self::SAVING / max($seconds, self::SAVING)), 1);
  }

  /**
   * The number, and the seconds that it is for.
   *
   * @phpstan-return array{float, float}
   */
  private static function parse(string $typed): array {
    $text = strtolower(InvalidValueException::unlessText($typed));
    if (in_array($text, ['', '0', 'none'], TRUE)) {
      return [1, 0];
    }
    $spelled = (string) preg_replace(['/^(?:at most|max\.?|up to) /', '/ ?[rq]p([smh])$/D'], ['', '/$1'], $text);
    if (!preg_match('~^(\d{1,3}(?:[,_ ]\d{3})+|\d*\.?\d+)(?: ?x| (?:api |http )?[\p{L}-]+|items?|reqs?|batch(?:es)?)?? ?(?:/|per\b|every\b|each\b|in\b|an?\b) ?(.+)$~Du', $spelled, $parts)) {
      throw new InvalidValueException("\"$text\" is not a rate. Write it like 100/m, 2/s or 1/5s.");
    }
    if (preg_match('/^[1-9]\d{0,2}\.\d{3}$/D', $parts[1])) {
      throw new InvalidValueException("The dot in \"$parts[1]\" could mean decimals or thousands. Write 1.5/s or 1500/h.");
    }
    // Such a word is no name for the items, and would change the number.
    if (preg_match('/^[\d,_ .]+(k|m|[kmg]b|hundred|thousand|million|dozen|ms|s|sec(ond)?s?|min(ute)?s?|h|hours?)\b/', $spelled, $word)) {
      throw new InvalidValueException("A rate counts items, not \"$word[1]\". Write it like 100/m, 2/s or 1/5s.");
    }
    $items = (float) str_replace([',', '_', ' '], '', $parts[1]);
    $seconds = Duration::seconds(ctype_alpha($parts[2][0]) ? "1 $parts[2]" : $parts[2]);
    if ($items <= 0 || $seconds / $items < 0.001 || $seconds / $items > 86400) {
      throw new InvalidValueException('It must be from 1/d to 1000/s. To stop a queue, pause it.');
    }
    return [$items, $seconds];
  }

}
