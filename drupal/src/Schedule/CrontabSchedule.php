<?php

declare(strict_types=1);

namespace Drupal\drucron\Schedule;

use Cron\CronExpression;
use Drupal\drucron\InvalidValueException;

/**
 * A crontab expression in a time zone.
 *
 * The library only ever sees wall clock readings, as if in UTC. Changes of
 * the clock are dealt with here: a job for every hour follows the hours that
 * pass, and any other runs once, when the clock first reaches or skips its
 * time.
 */
final class CrontabSchedule extends Schedule {

  private const FIELDS = ['minute', 'hour', 'day of the month', 'month', 'day of the week'];

  /**
   * More than any clock has ever been changed by.
   */
  private const MARGIN = 2 * 86400;

  /**
   * The parsed expression.
   */
  private readonly CronExpression $expression;

  public function __construct(string $text, private readonly \DateTimeZone $zone) {
    if (!class_exists(CronExpression::class)) {
      throw new InvalidValueException('Crontab schedules need a library: run "composer require dragonmantank/cron-expression".');
    }
    $fields = explode(' ', strtoupper(preg_replace('/ ?, ?/', ',', $text) ?? ''));
    if ($text[0] !== '@' && count($fields) !== 5) {
      throw new InvalidValueException(sprintf('"%s" has %d fields, but a crontab expression has 5: %s.', $text, count($fields), implode(', ', self::FIELDS)));
    }
    $this->expression = new CronExpression($text[0] === '@' ? $text : '* * * * *');
    foreach ($text[0] === '@' ? [] : $fields as $position => $field) {
      $this->setField($position, $field);
    }
    try {
      $this->nextReading(0);
    }
    catch (\Exception | \Error) {
      throw new InvalidValueException("\"$text\" can never fire: no date matches it.");
    }
  }

  /**
   * {@inheritdoc}
   */
  public function next(int $mark): int {
    $hourly = in_array($this->expression->getExpression(CronExpression::HOUR), ['*', '*/1', '0-23'], TRUE);
    return $hourly ? $this->nextByElapsedTime($mark) : $this->nextByClock($mark);
  }

  /**
   * {@inheritdoc}
   */
  public function firstMark(int $now): int {
    // The current minute still counts; earlier ones are not caught up.
    return $now - $now % 60 - 1;
  }

  /**
   * {@inheritdoc}
   */
  public function markAfter(int $due, int $now): int {
    return $now;
  }

  /**
   * {@inheritdoc}
   */
  public function signature(): string {
    return $this->expression->getExpression() . ' ' . $this->zone->getName();
  }

  /**
   * Sets one field, or throws with its name.
   */
  private function setField(int $position, string $field): void {
    try {
      // The library takes a step of 0, and divides by it later.
      if (preg_match('~/0*(,|$)~', $field)) {
        throw new \InvalidArgumentException();
      }
      $this->expression->setPart($position, $field);
    }
    catch (\Exception | \Error) {
      throw new InvalidValueException(sprintf('"%s" is not a valid %s.', strtolower($field), self::FIELDS[$position]));
    }
  }

  /**
   * The first matching clock reading after another.
   */
  private function nextReading(int $reading): int {
    return $this->expression->getNextRunDate(new \DateTimeImmutable("@$reading"), 0, FALSE, 'UTC')->getTimestamp();
  }

  /**
   * The zone's offsets in a span, each by the time from which it holds.
   *
   * @return non-empty-array<int, int>
   *   The first key is the start of the span.
   */
  private function offsets(int $from, int $to): array {
    $offsets = [$from => $this->zone->getOffset(new \DateTimeImmutable("@$from"))];
    foreach ($this->zone->getTransitions($from, $to + 1) ?: [] as $transition) {
      if ($transition['ts'] > $from && $transition['ts'] <= $to) {
        $offsets[$transition['ts']] = $transition['offset'];
      }
    }
    return $offsets;
  }

  /**
   * The next match, counting a repeated hour twice and a skipped one never.
   */
  private function nextByElapsedTime(int $mark): int {
    $from = $mark + 1;
    while (TRUE) {
      $offset = $this->offsets($from, $from)[$from];
      $match = $this->nextReading($from - 1 + $offset) - $offset;
      $change = array_keys($this->offsets($from, $match))[1] ?? NULL;
      if ($change === NULL) {
        return $match;
      }
      $from = $change;
    }
  }

  /**
   * When the clock first reaches or skips the next match that it has not seen.
   */
  private function nextByClock(int $mark): int {
    // Just after it was set back, the clock has been further than it shows.
    $furthest = PHP_INT_MIN;
    $until = $mark;
    foreach (array_reverse($this->offsets($mark - self::MARGIN, $mark), TRUE) as $since => $offset) {
      $furthest = max($furthest, $until + $offset);
      $until = $since - 1;
    }
    $reading = $this->nextReading($furthest);

    $time = PHP_INT_MAX;
    foreach ($this->offsets($reading - self::MARGIN, $reading + self::MARGIN) as $since => $offset) {
      if ($time !== PHP_INT_MAX && $time < $since) {
        break;
      }
      $time = max($reading - $offset, $since);
    }
    return $time;
  }

}
