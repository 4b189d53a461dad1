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
   * The values of a field in lower case, in order. "L" and its like come last.
   *
   * The library misreads lists out of order, sat-sun and long steps, and does
   * not know "H", "M" and "@", which are worked out from $spread.
   *
   * @phpstan-return non-empty-list<int|string>
   */
  public function spellOut(string $typed, int $spread): array {
    $numbers = $words = [];
    foreach (explode(',', $this->numbered($typed)) as $item) {
      if (preg_match('~^(?:[*?]|(\d{1,9})(?:-(\d{1,9}))?)(?:/(\d{1,9}))?(?:\+(@|\d{1,9}))?$~D', $item, $parts, PREG_UNMATCHED_AS_NULL)) {
        $values = $this->range($typed, $parts[1], $parts[2], $parts[3]);
        array_push($numbers, ...($parts[4] === NULL ? $values : $this->shift($values, $parts[4] === '@' ? $spread : (int) $parts[4])));
      }
      elseif (preg_match('~^[hm@](?:\((\d{1,9})-(\d{1,9})\))?(?:/(\d{1,9}))?$~D', $item, $parts, PREG_UNMATCHED_AS_NULL)) {
        array_push($numbers, ...$this->pick($typed, $parts[1], $parts[2], $parts[3], $spread));
      }
      else {
        $pattern = [2 => '/^(l|\d+w)$/D', 4 => '/^(\dl|\d#\d)$/D'][$this->value] ?? NULL;
        $words[] = $pattern !== NULL && preg_match($pattern, $item) ? strtoupper($item) : throw $this->refuse($typed);
      }
    }
    sort($numbers);
    sort($words);
    return array_values(array_unique([...$numbers, ...$words]));
  }

  /**
   * A field with numbers for the names of months or days, or for their starts.
   */
  public function numbered(string $typed): string {
    $names = match ($this) {
      self::Month => explode(' ', ' january february march april may june july august september october november december'),
      self::Weekday => explode(' ', 'sunday monday tuesday wednesday thursday friday saturday'),
      default => [],
    };
    return (string) preg_replace_callback('/[a-z]{3,}/', fn (array $name): string => (string) (array_key_first(preg_grep("/^$name[0]/", $names) ?: []) ?? $name[0]), $typed);
  }

  /**
   * Every so many of some values, from the first.
   *
   * @phpstan-param list<int> $values
   * @phpstan-return list<int>
   */
  public static function stepped(array $values, int $step): array {
    return array_column(array_chunk($values, max($step, 1)), 0);
  }

  /**
   * The least and the most that the field takes.
   *
   * @phpstan-return array{int, int}
   */
  private function bounds(): array {
    return [[0, 59], [0, 23], [1, 31], [1, 12], [0, 7]][$this->value];
  }

  /**
   * The values from one to another, in steps.
   *
   * @phpstan-return list<int>
   */
  private function range(string $typed, ?string $from, ?string $to, ?string $step): array {
    [$least, $most] = $this->bounds();
    $first = (int) ($from ?? $least);
    $last = (int) ($to ?? ($from === NULL || $step !== NULL ? $most : $from));
    // Sunday is both 0 and 7.
    if ($this === self::Weekday && $first > $last) {
      [$first, $last] = $first === 7 ? [0, $last] : [$first, $last ?: 7];
    }
    $values = self::stepped($this->span($typed, $first, $last), $this->stride($typed, $step));
    if ($first > $last) {
      $same = $step === NULL ? "$first-$most,$least-$last" : implode(',', $values);
      throw $this->refuse($typed, "A range cannot run backwards: for $first-$last" . ($step === NULL ? '' : "/$step") . " write $same.");
    }
    return $values;
  }

  /**
   * One value of a range that may wrap around, or every so many from one.
   *
   * @phpstan-return list<int>
   */
  private function pick(string $typed, ?string $from, ?string $to, ?string $step, int $spread): array {
    [$least, $most] = $this->bounds();
    // Every month has a 28th, and Sunday counts once.
    $most = [2 => $step === NULL ? 28 : $most, 4 => 6][$this->value] ?? $most;
    $values = $this->span($typed, (int) ($from ?? $least), (int) ($to ?? $most));
    $stride = $step === NULL ? count($values) : min($this->stride($typed, $step), count($values));
    return array_column(array_chunk($values, max($stride, 1)), $spread % $stride);
  }

  /**
   * Moves values on, wrapping around at the field's end.
   *
   * @phpstan-param list<int> $values
   * @phpstan-return list<int>
   */
  private function shift(array $values, int $by): array {
    [$least, $most] = $this->bounds();
    $size = $this === self::Weekday ? 7 : $most - $least + 1;
    return array_map(fn (int $value): int => $least + ($value - $least + $by) % $size, $values);
  }

  /**
   * Every value from one to another, past the field's end if need be.
   *
   * @phpstan-return non-empty-list<int>
   */
  private function span(string $typed, int $first, int $last): array {
    [$least, $most] = $this->bounds();
    if (min($first, $last) < $least || max($first, $last) > $most) {
      throw $this->refuse($typed, "It goes from $least to $most.");
    }
    $end = $this === self::Weekday ? 6 : $most;
    return $first <= $last ? range($first, $last) : [...range($first, $end), ...range($least, $last)];
  }

  /**
   * Reads a step.
   *
   * @phpstan-return positive-int
   */
  private function stride(string $typed, ?string $step): int {
    [$least, $most] = $this->bounds();
    $stride = (int) ($step ?? 1);
    if ($stride < 1 || $stride > $most - $least + 1) {
      $unit = $stride > 0 ? ['m', 'h', 'd', NULL, 'd'][$this->value] : NULL;
      throw $this->refuse($typed, 'A step goes from 1 to ' . ($most - $least + 1) . '.' . ($unit === NULL ? '' : " For a longer one, write the interval $stride$unit."));
    }
    return $stride;
  }

}
