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
    $fields = explode(' ', preg_replace(['/ ?, ?/', '/\p{Pd}/u'], [',', '-'], $text) ?? '');
    if ($text[0] !== '@' && count($fields) !== 5) {
      $labels = array_map(fn (CrontabField $field): string => $field->label(), CrontabField::cases());
      throw new InvalidValueException(sprintf('"%s" has %d fields, but a crontab expression has 5: %s.', $text, count($fields), implode(', ', $labels)));
    }
    $this->expression = new CronExpression($text[0] === '@' ? $text : '* * * * *');
    foreach ($text[0] === '@' ? [] : $fields as $position => $field) {
      $this->setField(CrontabField::from($position), $field);
    }
    // Enough for the rarest date, a fifth Monday in February.
    $this->expression->setMaxIterationCount(2500);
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
    $hourly = $this->expression->getExpression(CronExpression::HOUR) === '*';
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
  private function setField(CrontabField $field, string $typed): void {
    $values = $field->spellOut($typed);
    try {
      $this->expression->setPart($field->value, $values);
    }
    catch (\InvalidArgumentException) {
      throw $field->refuse($typed);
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
