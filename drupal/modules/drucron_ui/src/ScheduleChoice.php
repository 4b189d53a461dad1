<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\Core\Datetime\DateHelper;
use Drupal\Core\StringTranslation\StringTranslationTrait;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Schedule\Schedule;

/**
 * A schedule as the form offers it: one of the common kinds, or an expression.
 */
final class ScheduleChoice {

  use StringTranslationTrait;

  /**
   * Constructs a choice. Only the values that its kind needs count.
   *
   * @param string $kind
   *   One of default, minutes, daily, weekdays, weekly and expression.
   * @param string $minutes
   *   Between two runs.
   * @param string $time
   *   Of the day, such as 06:30.
   * @param string $day
   *   Of the week, from 0 for Sunday.
   * @param string $expression
   *   As drucron:set takes it.
   */
  public function __construct(
    public readonly string $kind,
    public readonly string $minutes = '15',
    public readonly string $time = '03:00',
    public readonly string $day = '1',
    public readonly string $expression = '',
  ) {}

  /**
   * The choice that stands for a stored schedule.
   */
  public static function of(string $schedule): self {
    if (preg_match('/^([1-9]\d{0,3})m$/D', $schedule, $parts)) {
      return new self('minutes', $parts[1], expression: $schedule);
    }
    if (preg_match('/^(\d|[1-5]\d) (1?\d|2[0-3]) \* \* (\*|1-5|[0-6])$/D', $schedule, $parts)) {
      $kind = ['*' => 'daily', '1-5' => 'weekdays'][$parts[3]] ?? 'weekly';
      return new self($kind, time: sprintf('%02d:%02d', $parts[2], $parts[1]), day: $kind === 'weekly' ? $parts[3] : '1', expression: $schedule);
    }
    return new self($schedule === '' ? 'default' : 'expression', expression: $schedule);
  }

  /**
   * The schedule to store; empty for the default.
   *
   * @throws \Drupal\drucron\InvalidValueException
   */
  public function schedule(): string {
    return match ($this->kind) {
      'minutes' => InvalidValueException::unlessInteger($this->minutes, 1, 9999) . 'm',
      'daily' => $this->minuteAndHour() . ' * * *',
      'weekdays' => $this->minuteAndHour() . ' * * 1-5',
      'weekly' => $this->minuteAndHour() . ' * * ' . (int) $this->day,
      'expression' => trim($this->expression) !== '' ? trim($this->expression) : throw new InvalidValueException('Write a schedule, or choose the default.'),
      default => '',
    };
  }

  /**
   * The schedule in words.
   */
  public function words(): \Stringable {
    $values = ['@time' => $this->time, '@day' => DateHelper::weekDays(TRUE)[(int) $this->day % 7]];
    return match ($this->kind) {
      'minutes' => $this->formatPlural((int) $this->minutes, 'Every minute.', 'Every @count minutes.'),
      'daily' => $this->t('Every day at @time.', $values),
      'weekdays' => $this->t('Monday to Friday at @time.', $values),
      'weekly' => $this->t('Every @day at @time.', $values),
      'expression' => $this->t('By the schedule @expression.', ['@expression' => $this->expression]),
      default => $this->t('Without a schedule, the job runs whenever cron does.'),
    };
  }

  /**
   * The time of day as the first two fields of a crontab expression.
   */
  private function minuteAndHour(): string {
    // Such as 18.30, 7 a.m., 0630 and 6.
    $spellings = ['/(?<=\d)[.h](?=\d)/' => ':', '/\./' => '', '/^(\d\d?)(\d\d)$/D' => '$1:$2', '/^\d\d?$/D' => '$0:00'];
    $typed = preg_replace(array_keys($spellings), $spellings, strtolower(InvalidValueException::unlessText($this->time)));
    [$hour, $minute] = Schedule::timeOfDay((string) $typed) ?? [24, 60];
    return $hour < 24 && $minute < 60 ? "$minute $hour" : throw new InvalidValueException('Write the time like 06:30.');
  }

}
