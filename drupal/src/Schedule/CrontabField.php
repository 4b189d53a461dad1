<?php

declare(strict_types=1);

namespace Drupal\drucron\Schedule;

use Drupal\drucron\InvalidValueException;

/**
 * The fields of a crontab expression, by position.
 */
enum CrontabField: int {

  case Minute = 0;
  case Hour = 1;
  case Day = 2;
  case Month = 3;
  case Weekday = 4;

  /**
   * What the field is called.
   */
  public function label(): string {
    return ['minute', 'hour', 'day of the month', 'month', 'day of the week'][$this->value];
  }

  /**
   * The error for a field that is wrong.
   */
  public function refuse(string $typed, string $hint = ''): InvalidValueException {
    return new InvalidValueException(rtrim("\"$typed\" is not a valid {$this->label()}. $hint"));
  }

  /**
   * Spells out the names, ranges and steps of a field in lower case.
   *
   * The library misreads some: sat-sun leaves out Sunday, and a step of 90
   * minutes fires at half past every hour.
   */
  public function spellOut(string $typed): string {
    $values = [];
    foreach (explode(',', (string) preg_replace_callback('/[a-z]{3,}/', $this->number(...), $typed)) as $item) {
      $plain = preg_match('~^(?:[*?]|(\d{1,9})(?:-(\d{1,9}))?)(?:/(\d{1,9}))?$~D', $item, $parts, PREG_UNMATCHED_AS_NULL);
      if (!$plain && !preg_match('/^(l|\d+[lw]|\d#\d)$/D', $item)) {
        throw $this->refuse($typed);
      }
      array_push($values, ...($plain ? $this->range($typed, $parts[1], $parts[2], $parts[3]) : [strtoupper($item)]));
    }
    $values = array_unique($values);
    return $typed === '*' || $typed === '?' || ($this === self::Hour && count($values) === 24) ? '*' : implode(',', $values);
  }

  /**
   * The values from one to another, in steps.
   *
   * @phpstan-return list<int>
   */
  private function range(string $typed, ?string $from, ?string $to, ?string $step): array {
    [$least, $most] = [[0, 59], [0, 23], [1, 31], [1, 12], [0, 7]][$this->value];
    $first = (int) ($from ?? $least);
    $last = (int) ($to ?? ($from === NULL || $step !== NULL ? $most : $from));
    // Sunday is both 0 and 7.
    if ($this === self::Weekday && $first > $last) {
      [$first, $last] = $first === 7 ? [0, $last] : [$first, $last ?: 7];
    }
    $stride = (int) ($step ?? 1);
    if (min($first, $last) < $least || max($first, $last) > $most) {
      throw $this->refuse($typed, "It goes from $least to $most.");
    }
    if ($first > $last) {
      throw $this->refuse($typed, "A range cannot run backwards: write $first-$most,$least-$last.");
    }
    if ($stride < 1 || $stride > $most - $least + 1) {
      throw $this->refuse($typed, 'A step goes from 1 to ' . ($most - $least + 1) . '. For a longer one, use an interval such as 90m.');
    }
    return array_values(array_filter(range($first, $last), fn (int $value): bool => ($value - $first) % $stride === 0));
  }

  /**
   * The number of the month or the day whose name starts so.
   *
   * @phpstan-param array<string> $match
   */
  private function number(array $match): string {
    $names = match ($this) {
      self::Month => explode(' ', ' january february march april may june july august september october november december'),
      self::Weekday => explode(' ', 'sunday monday tuesday wednesday thursday friday saturday'),
      default => [],
    };
    return (string) (array_key_first(preg_grep("/^$match[0]/", $names) ?: []) ?? $match[0]);
  }

}
