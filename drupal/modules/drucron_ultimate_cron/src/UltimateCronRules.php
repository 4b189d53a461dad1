<?php

declare(strict_types=1);

namespace Drupal\drucron_ultimate_cron;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Schedule\CrontabField;

/**
 * Translates Ultimate Cron's rules into a crontab expression.
 *
 * Its rules are crontab with two additions: "+N" shifts a term's values, which
 * wrap around, and "@" is a number that follows from the job's id.
 */
final class UltimateCronRules {

  private const RANGES = [[0, 59], [0, 23], [1, 31], [1, 12], [0, 6]];

  private const DAY = 2;

  private const WEEKDAY = 4;

  /**
   * One expression for the minutes at which any of a job's rules fires.
   *
   * @phpstan-param non-empty-list<string> $rules
   *
   * @throws \Drupal\drucron\InvalidValueException
   *   If a rule is wrong, or there is no such expression.
   */
  public static function toCrontab(array $rules, string $job): string {
    $skew = (int) hexdec(substr(sha1($job), -2));
    $merged = self::merge(array_map(fn (string $rule): array => self::expand($rule, $skew), $rules));
    if (count($merged) > 1) {
      throw new InvalidValueException('No single expression covers "' . implode('; ', $rules) . '".');
    }
    return implode(' ', array_map(self::format(...), $merged[0], self::RANGES));
  }

  /**
   * The values of each of a rule's fields.
   *
   * @phpstan-return list<list<int>>
   */
  private static function expand(string $rule, int $skew): array {
    $fields = preg_split('/\s+/', strtolower(trim($rule))) ?: [];
    $values = [];
    foreach (count($fields) === 5 ? $fields : [] as $position => $field) {
      $values[] = self::values($field, $position, $skew);
    }
    if (count(array_filter($values)) !== 5) {
      throw new InvalidValueException("Ultimate Cron's rule \"$rule\" is not valid, or never fires.");
    }
    // It counts a day that was shifted to 0, and then wants both kinds of day.
    if (count($values[self::DAY]) === 30 && str_contains($fields[self::DAY], '+') && count($values[self::WEEKDAY]) < 7) {
      throw new InvalidValueException("No single expression covers \"$rule\".");
    }
    return $values;
  }

  /**
   * The values of one field in order, or none if it is wrong.
   *
   * Unlike in crontab, any value wraps around, and a backward range is empty.
   *
   * @phpstan-return list<int>
   */
  private static function values(string $field, int $position, int $skew): array {
    [$least, $most] = self::RANGES[$position];
    $field = preg_match('/[a-z]{4}/', $field) ? '' : CrontabField::from($position)->numbered($field);
    $field = $position === self::WEEKDAY ? strtr($field, '7', '0') : $field;
    $values = [];
    foreach (explode(',', strtr($field, ['*' => "$least-$most", '@' => (string) ($skew % ($most + 1))])) as $term) {
      if (!preg_match('~^(\d{1,4})(?:-(\d{1,4}))?(?:/0*([1-9]\d{0,3}))?(?:\+(\d{1,4}))?$~D', $term, $parts, PREG_UNMATCHED_AS_NULL)) {
        return [];
      }
      [$first, $last] = [(int) $parts[1], (int) ($parts[2] ?? $parts[1])];
      foreach (CrontabField::stepped($first > $last ? [] : range($first, $last), (int) $parts[3]) as $value) {
        $values[] = ($value + (int) $parts[4]) % ($most + 1);
      }
    }
    return array_values(array_intersect(range($least, $most), $values));
  }

  /**
   * Joins rules for as long as two of them can be joined.
   *
   * @phpstan-param list<list<list<int>>> $rules
   * @phpstan-return list<list<list<int>>>
   */
  private static function merge(array $rules): array {
    foreach ($rules as $first => $rule) {
      foreach (array_slice($rules, $first + 1, NULL, TRUE) as $second => $other) {
        $joined = self::join($rule, $other);
        if ($joined !== NULL) {
          unset($rules[$first], $rules[$second]);
          return self::merge([...$rules, $joined]);
        }
      }
    }
    return $rules;
  }

  /**
   * The one rule that does what two do, if they differ in one field at most.
   *
   * @phpstan-param list<list<int>> $rule
   * @phpstan-param list<list<int>> $other
   * @phpstan-return list<list<int>>|null
   */
  private static function join(array $rule, array $other): ?array {
    $differing = array_filter(range(0, 4), fn (int $position): bool => $rule[$position] !== $other[$position]);
    $position = reset($differing) ?: 0;
    // When both kinds of day are limited, either will do, and "*" means less.
    $twin = [self::DAY => self::WEEKDAY, self::WEEKDAY => self::DAY][$position] ?? NULL;
    if (count($differing) > 1 || ($twin !== NULL && $rule[$twin] !== range(...self::RANGES[$twin]))) {
      return NULL;
    }
    $rule[$position] = array_values(array_intersect(range(0, 59), [...$rule[$position], ...$other[$position]]));
    return $rule;
  }

  /**
   * Writes a field's values as crontab does.
   *
   * @phpstan-param list<int> $values
   * @phpstan-param array{int, int} $range
   */
  private static function format(array $values, array $range): string {
    if ($values === range(...$range)) {
      return '*';
    }
    $last = end($values);
    $step = ($values[1] ?? 0) - $values[0];
    if (count($values) > 4 && $values === range($values[0], $last, $step)) {
      return "$values[0]-$last" . ($step > 1 ? "/$step" : '');
    }
    return implode(',', $values);
  }

}
