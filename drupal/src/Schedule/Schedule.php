<?php

declare(strict_types=1);

namespace Drupal\drucron\Schedule;

use Drupal\drucron\Duration;
use Drupal\drucron\InvalidValueException;

/**
 * When a job is due. All times are Unix seconds.
 *
 * A job's "mark" is the time that its next run is counted from.
 */
abstract class Schedule {

  private const ALIASES = [
    'hourly' => '0 * * * *',
    'daily' => '0 0 * * *',
    'midnight' => '0 0 * * *',
    'weekly' => '0 0 * * 0',
    'monthly' => '0 0 1 * *',
    'yearly' => '0 0 1 1 *',
    'annually' => '0 0 1 1 *',
  ];

  /**
   * Reads a crontab expression, an alias, a time of day or an interval.
   *
   * @param string $typed
   *   The text, perhaps in quotes or after "CRON_TZ=ZONE".
   * @param \DateTimeZone $zone
   *   The zone, unless the text names one.
   * @param string $spread
   *   What "H" and its like are worked out from: the site's UUID and the job.
   * @param string $place
   *   And what tells the site from others that have its UUID.
   *
   * @throws \Drupal\drucron\InvalidValueException
   *   If it is wrong or can never fire.
   */
  public static function parse(string $typed, \DateTimeZone $zone, string $spread = '', string $place = ''): self {
    $text = self::unquote(strtolower(InvalidValueException::unlessText($typed)));
    if (preg_match('/^(?:cron_)?tz ?= ?(\S+) (.*)$/D', $text, $parts)) {
      [$zone, $text] = [self::zone(self::unquote($parts[1])), self::unquote($parts[2])];
    }
    if (preg_match('/^@?(hourly|daily|midnight|weekly|monthly|yearly|annually)$/D', $text, $alias)) {
      return new CrontabSchedule(self::ALIASES[$alias[1]], $zone, $spread);
    }
    if ($time = self::timeOfDay((string) preg_replace('/^(?:(?:daily|every day) )?(?:at )?/', '', $text))) {
      return new CrontabSchedule("$time[1] $time[0] * * *", $zone, $spread);
    }
    $interval = preg_replace(['/^@?every (?=[a-z]+$)/D', '/^@?every /'], ['1 ', ''], $text) ?? '';
    if (str_starts_with($interval, '@')) {
      throw new InvalidValueException("\"$text\" is not an alias. There are @hourly, @daily, @weekly, @monthly and @yearly.");
    }
    if (is_numeric($interval)) {
      throw new InvalidValueException("\"$interval\" has no unit. Write {$interval}s, {$interval}m or {$interval}h.");
    }
    // An interval starts with a number and its unit, but "0 H * * *" is none.
    $hasHashedHour = preg_match('~^\S+ h([(/]\S+)? [*?\dhl]\S*( \S+){2}$~D', $interval);
    if ((preg_match('/^(p|-?[\d.,]+ ?[a-z])/', $interval) && !$hasHashedHour) || !preg_match('/[ *]/', $interval)) {
      return new IntervalSchedule(Duration::seconds($interval));
    }
    return new CrontabSchedule($text, $zone, $spread, $place);
  }

  /**
   * Reads such as "18:30" or "6pm" as an hour and a minute, of any size.
   *
   * @phpstan-return array{int, int}|null
   */
  public static function timeOfDay(string $text): ?array {
    if (!preg_match('/^(\d{1,2})(?::(\d\d)(?::00)?|(?= ?[ap]m)) ?([ap]m)?$/D', $text, $time)) {
      return NULL;
    }
    $hour = isset($time[3]) && $time[1] <= 12 ? (int) $time[1] % 12 + ($time[3] === 'pm' ? 12 : 0) : (int) $time[1];
    return [$hour, (int) $time[2]];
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
   * What is stored with a mark. Only its last 8 characters depend on the place.
   */
  public function stamp(): string {
    return md5($this->signature());
  }

  /**
   * As next(), for a mark that may have been set in another place.
   */
  public function nextFrom(int $mark, string $stamp): int {
    return $this->next($mark);
  }

  /**
   * The next few times at which the job is due.
   *
   * @phpstan-return list<int>
   */
  public function upcoming(int $mark, int $count): array {
    $times = [];
    while (count($times) < $count) {
      $times[] = $mark = $this->next($mark);
    }
    return $times;
  }

  /**
   * The seconds by which a mark may be ahead before its clock counts as wrong.
   */
  public function toleratedSetback(): int {
    return 60;
  }

  /**
   * Text without the quotes that it was pasted with.
   */
  private static function unquote(string $text): string {
    return trim((string) preg_replace('/^["\'`\p{Pi}„‚](.*)["\'`\p{Pf}“‘]$/Du', '$1', $text));
  }

}
