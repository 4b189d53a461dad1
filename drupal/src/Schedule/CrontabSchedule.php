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
   * Longer than it takes the rarest date to come, a fifth Monday in February.
   */
  private const HORIZON = 41 * 366 * 86400;

  /**
   * The five fields, spelled out.
   *
   * @var list<string>
   */
  private array $fields = [];

  /**
   * For each kind of day that is limited, expressions of which one must match.
   *
   * The library takes "L" and its like only alone, and cannot want both kinds.
   *
   * @var non-empty-list<non-empty-list<\Cron\CronExpression>>
   */
  private readonly array $days;

  /**
   * Whether a day must be of both kinds, as in crontab if one starts with "*".
   */
  private readonly bool $wantsBoth;

  /**
   * What picking() has made.
   *
   * @var array<int, self>
   */
  private array $picks = [];

  public function __construct(
    private readonly string $text,
    public readonly \DateTimeZone $zone,
    // NULL has "H" pick the first value that it can.
    private readonly ?string $spread,
    private readonly string $place = '',
  ) {
    if (!class_exists(CronExpression::class)) {
      throw new InvalidValueException('Crontab schedules need a library: run "composer require dragonmantank/cron-expression".');
    }
    $typed = explode(' ', preg_replace(['/ ?, ?/', '/\p{Pd}/u'], [',', '-'], $text) ?? '');
    if (count($typed) !== 5) {
      $labels = array_map(fn (CrontabField $field): string => $field->label(), CrontabField::cases());
      throw new InvalidValueException(sprintf('"%s" has %d fields, but a crontab expression has 5: %s.', $text, count($typed), implode(', ', $labels)));
    }
    foreach (CrontabField::cases() as $position => $field) {
      $values = $field->spellOut($typed[$position], $spread === NULL ? 0 : (int) hexdec(substr(md5("$position $spread$place"), 0, 7)));
      $isAll = in_array($typed[$position], ['*', '?'], TRUE) || ($field === CrontabField::Hour && count($values) === 24);
      $this->fields[] = $isAll ? '*' : implode(',', $values);
    }
    $this->days = array_values(array_filter([
      $this->alternatives(CrontabField::Day, $typed[2]),
      $this->alternatives(CrontabField::Weekday, $typed[4]),
    ])) ?: [[new CronExpression(implode(' ', $this->fields))]];
    $this->wantsBoth = count($this->days) === 2 && ($typed[2][0] === '*' || $typed[4][0] === '*');
    if ($this->nextReading(0) === NULL) {
      throw new InvalidValueException("\"$text\" can never fire: no date matches it.");
    }
  }

  /**
   * {@inheritdoc}
   */
  public function next(int $mark): int {
    return $this->fields[1] === '*' ? $this->nextByElapsedTime($mark) : $this->nextByClock($mark);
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
    return implode(' ', $this->fields) . ($this->wantsBoth ? ' both ' : ' ') . $this->zone->getName();
  }

  /**
   * {@inheritdoc}
   */
  public function stamp(): string {
    return substr_replace(parent::stamp(), substr(md5($this->picking($this->spread)->signature()), 0, -8), 0, -8);
  }

  /**
   * {@inheritdoc}
   *
   * When "H" has moved, each hour, day or week still has exactly one run.
   */
  public function nextFrom(int $mark, string $stamp): int {
    if ($stamp === $this->stamp()) {
      return $this->next($mark);
    }
    $nextPeriod = $this->picking(NULL)->next($mark);
    // Up to release 3 there was no place, so the time that is owed is known.
    $placeless = $this->picking($this->spread);
    if ($stamp === $placeless->stamp() && $placeless->next($mark) < $nextPeriod) {
      return $this->next($mark) < $nextPeriod ? $this->next($mark) : $placeless->next($mark);
    }
    return $this->next($nextPeriod - 1);
  }

  /**
   * {@inheritdoc}
   */
  public function toleratedSetback(): int {
    // As in crontab: a small correction must not run a daily job twice.
    return $this->fields[1] === '*' ? parent::toleratedSetback() : 3 * 3600;
  }

  /**
   * The same expression without a place, if that can fire and may differ.
   */
  private function picking(?string $spread): self {
    try {
      return preg_match('/[hm@]/', $this->text) ? $this->picks[(int) isset($spread)] ??= new self($this->text, $this->zone, $spread) : $this;
    }
    catch (InvalidValueException) {
      return $this;
    }
  }

  /**
   * The expressions for one kind of day, or none if it is not limited.
   *
   * @phpstan-return list<\Cron\CronExpression>
   */
  private function alternatives(CrontabField $field, string $typed): array {
    $values = array_diff(explode(',', $this->fields[$field->value]), ['*']);
    $anyDay = array_replace($this->fields, [2 => '*', 4 => '*']);
    $numbers = array_filter($values, is_numeric(...));
    try {
      return array_values(array_map(
        fn (string $days): CronExpression => new CronExpression(implode(' ', array_replace($anyDay, [$field->value => $days]))),
        [...($numbers ? [implode(',', $numbers)] : []), ...array_diff($values, $numbers)],
      ));
    }
    catch (\InvalidArgumentException) {
      throw $field->refuse($typed);
    }
  }

  /**
   * The first matching clock reading after another, or NULL if there is none.
   */
  private function nextReading(int $reading): ?int {
    for ($after = $reading; $after < $reading + self::HORIZON;) {
      $matches = array_map(fn (array $expressions): int => self::earliest($expressions, $after), $this->days);
      if (!$this->wantsBoth || min($matches) === max($matches)) {
        return min($matches) === PHP_INT_MAX ? NULL : min($matches);
      }
      $after = max($matches) - 1;
    }
    return NULL;
  }

  /**
   * The first reading after another that one of some expressions matches.
   *
   * @phpstan-param non-empty-list<\Cron\CronExpression> $expressions
   */
  private static function earliest(array $expressions, int $reading): int {
    return min(array_map(function (CronExpression $expression) use ($reading): int {
      try {
        // Enough steps to reach the horizon.
        return $expression->setMaxIterationCount(2500)->getNextRunDate(new \DateTimeImmutable("@$reading"), 0, FALSE, 'UTC')->getTimestamp();
      }
      catch (\Exception | \Error) {
        return PHP_INT_MAX;
      }
    }, $expressions));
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
      $match = (int) $this->nextReading($from - 1 + $offset) - $offset;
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
    $reading = (int) $this->nextReading($furthest);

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
