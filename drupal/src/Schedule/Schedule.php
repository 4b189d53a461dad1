<?php

declare(strict_types=1);

namespace Drupal\drucron\Schedule;

use Drupal\drucron\InvalidValueException;

/**
 * When a job is due. All times are Unix seconds.
 *
 * A job's "mark" is the time that its last turn counts from.
 */
abstract class Schedule {

  /**
   * Reads a crontab expression, an alias such as "@daily", or an interval.
   *
   * @throws \Drupal\drucron\InvalidValueException
   *   If it is wrong or can never fire.
   */
  public static function parse(string $typed, \DateTimeZone $zone): self {
    $text = strtolower(InvalidValueException::unlessText($typed));
    if (preg_match('/^@?(hourly|daily|midnight|weekly|monthly|yearly|annually)$/D', $text, $alias)) {
      return new CrontabSchedule("@$alias[1]", $zone);
    }
    $interval = preg_replace(['/^@?every (?=[a-z]+$)/D', '/^@?every /'], ['1 ', ''], $text) ?? '';
    if (str_starts_with($interval, '@')) {
      throw new InvalidValueException("\"$text\" is not an alias. There are @hourly, @daily, @weekly, @monthly and @yearly.");
    }
    if (is_numeric($interval)) {
      throw new InvalidValueException("\"$interval\" has no unit. Write {$interval}s, {$interval}m or {$interval}h.");
    }
    // An interval starts with a number and its unit; a crontab's second field
    // has no letters.
    if (preg_match('/^(p|-?[\d.,]+ ?[a-z])/', $interval) || !preg_match('/[ *]/', $interval)) {
      return new IntervalSchedule(Duration::seconds($interval));
    }
    return new CrontabSchedule($text, $zone);
  }

  /**
   * Reads the name of a time zone.
   *
   * @throws \Drupal\drucron\InvalidValueException
   */
  public static function zone(string $typed): \DateTimeZone {
    $name = strtr(InvalidValueException::unlessText($typed), ' ', '_');
    foreach (\DateTimeZone::listIdentifiers(\DateTimeZone::ALL_WITH_BC) as $known) {
      // PHP reads "CET" and "EST" as fixed offsets, which is seldom meant.
      if (strcasecmp($known, $name) === 0 && (str_contains($known, '/') || $known === 'UTC')) {
        return new \DateTimeZone($known);
      }
    }
    throw new InvalidValueException("\"$name\" is not a time zone. Name one like Europe/Berlin or UTC.");
  }

  /**
   * The first time after the mark at which the job is due.
   */
  abstract public function next(int $mark): int;

  /**
   * The mark of a job that is seen for the first time.
   */
  abstract public function firstMark(int $now): int;

  /**
   * The mark of a job that was due at one time and starts at another.
   */
  abstract public function markAfter(int $due, int $now): int;

  /**
   * Text that is the same for schedules that are the same.
   */
  abstract public function signature(): string;

  /**
   * The next few times at which the job is due.
   *
   * @return list<int>
   *   The times, in order.
   */
  public function upcoming(int $mark, int $count): array {
    $times = [];
    while (count($times) < $count) {
      $times[] = $mark = $this->next($mark);
    }
    return $times;
  }

}
