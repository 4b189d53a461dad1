<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Component\Render\PlainTextOutput;
use Drupal\Core\Datetime\DateFormatterInterface;
use Drupal\Core\Datetime\DateHelper;
use Drupal\Core\StringTranslation\StringTranslationTrait;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Schedule\Timetable;
use Drupal\drucron\Status\JobStatus;
use Drupal\drucron\Status\Words;

/**
 * The fields of a job's schedule, and the preview beside them.
 */
final class ScheduleFields {

  use StringTranslationTrait;

  public function __construct(
    private readonly JobRepository $jobs,
    private readonly JobSettings $settings,
    private readonly Timetable $timetable,
    private readonly TimeInterface $time,
    private readonly DateFormatterInterface $dates,
  ) {}

  /**
   * The fields, named as the arguments of ScheduleChoice.
   *
   * @phpstan-return array<string, array<string, mixed>>
   */
  public function fields(ScheduleChoice $choice): array {
    $shownFor = fn (string ...$kinds): array => [
      '#states' => ['visible' => ['[name="kind"]' => array_map(fn (string $kind): array => ['value' => $kind], $kinds)]],
    ];
    $fields = [
      'kind' => [
        '#type' => 'select',
        '#title' => $this->t('Schedule'),
        '#options' => [
          'default' => $this->t('The default'),
          'minutes' => $this->t('Every so many minutes'),
          'daily' => $this->t('Daily'),
          'weekdays' => $this->t('On weekdays'),
          'weekly' => $this->t('Weekly'),
          'expression' => $this->t('By an expression'),
        ],
      ],
      'minutes' => ['#type' => 'textfield', '#title' => $this->t('Minutes')] + $shownFor('minutes'),
      'day' => ['#type' => 'select', '#title' => $this->t('Day'), '#options' => DateHelper::weekDays(TRUE)] + $shownFor('weekly'),
      'time' => ['#type' => 'textfield', '#title' => $this->t('At'), '#placeholder' => '06:30'] + $shownFor('daily', 'weekdays', 'weekly'),
      'expression' => [
        '#type' => 'textfield',
        '#title' => $this->t('Expression'),
        '#maxlength' => 255,
        '#description' => $this->t('Such as <code>*/10 8-18 * * *</code>, <code>@monthly</code> or <code>90s</code>.'),
      ] + $shownFor('expression'),
    ];
    return array_combine(array_keys($fields), array_map(fn (string $name, array $field): array => $field + ['#default_value' => $choice->$name], array_keys($fields), $fields));
  }

  /**
   * When a job runs, for a table: in words where there are some, with the zone.
   */
  public function describe(JobStatus $job): string {
    $choice = ScheduleChoice::of($job->schedule);
    return $choice->kind === 'expression' || $choice->kind === 'default'
      ? Words::schedule($job)
      : Words::schedule($job, rtrim(PlainTextOutput::renderFromHtml((string) $choice->words()), '.'));
  }

  /**
   * What saving some changes will give: in words, and the next five run times.
   *
   * @phpstan-return array<string, mixed>
   */
  public function preview(Job $saved, JobChanges $changes): array {
    if ($errors = array_intersect_key($changes->errors, array_flip(['minutes', 'time', 'expression']))) {
      return ['error' => Cells::tag('p', current($errors))];
    }
    $job = $this->jobs->with($saved->id, $changes->options);
    $words = $job->scheduleProblem() ?? ($job->options->enabled ? ScheduleChoice::of($job->options->schedule)->words() : $this->t('The job is off, and runs only by hand.'));
    if ($job->schedule === NULL || !$job->isActive()) {
      return ['words' => Cells::tag('p', $words)];
    }
    // Turning a job on makes it forget the runs that it has missed.
    $afresh = ($this->settings->stored($job->id)['enabled'] ?? NULL) === FALSE;
    $first = max($this->time->getCurrentTime(), $this->timetable->wouldBeDue($job->id, $job->schedule, $afresh));
    $zone = $this->settings->zone($job->options->timezone)->getName();
    return [
      'words' => Cells::tag('p', $words),
      'times' => [
        '#theme' => 'item_list',
        '#title' => $changes->options ? $this->t('Next run times, if saved') : $this->t('Next run times'),
        '#items' => array_map(
          fn (int $time): string => $this->dates->format($time, 'custom', 'D j M Y, H:i:s e', $zone),
          [$first, ...$job->schedule->upcoming($first, 4)],
        ),
      ],
    ];
  }

}
