<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobOptions;
use Drupal\drucron\Job\JobSettings;

/**
 * What the values of a job's form would change.
 */
final class JobChanges {

  /**
   * What the form shows of each option now. Empty text stands for the default.
   *
   * @var array<string, bool|string>
   */
  public array $shown = [];

  /**
   * The options that someone else has changed since the form was opened.
   *
   * @var list<string>
   */
  public array $meanwhile = [];

  /**
   * The options that the values change.
   *
   * @var array<string, mixed>
   */
  public array $options = [];

  /**
   * What is wrong, by field.
   *
   * @var array<string, string>
   */
  public array $errors = [];

  /**
   * Reads the form's values. Without any, nothing changes.
   *
   * @phpstan-param array<mixed> $values
   */
  public function __construct(JobSettings $settings, Job $job, array $values = []) {
    $stored = $settings->stored($job->id);
    foreach ($settings->optionsOf($job->id) as $option) {
      $value = $job->options->{JobOptions::property($option)};
      $this->shown[$option] = match (TRUE) {
        is_bool($value) => $value,
        is_scalar($stored[$option] ?? NULL) => (string) $stored[$option],
        // It may be stored as a list.
        $option === 'backoff' => $job->options->backoff,
        default => '',
      };
    }
    if ($values) {
      $this->compare($settings, $job, fn (string $field): string => is_scalar($values[$field] ?? NULL) ? trim((string) $values[$field]) : '');
    }
  }

  /**
   * Compares the text of each field with what the form was opened with.
   *
   * @phpstan-param \Closure(string): string $text
   */
  private function compare(JobSettings $settings, Job $job, \Closure $text): void {
    $opened = array_filter(array_intersect_key((array) json_decode($text('shown'), TRUE), $this->shown), is_scalar(...)) + $this->shown;
    $choice = new ScheduleChoice(...array_map($text, ['kind', 'minutes', 'time', 'day', 'expression']));
    $fields = ['schedule' => in_array($choice->kind, ['minutes', 'expression'], TRUE) ? $choice->kind : 'time'];
    foreach ($opened as $option => $shown) {
      try {
        $value = $option === 'schedule' ? $choice->schedule() : (is_bool($shown) ? (bool) $text($option) : $text($option));
        $parse = fn (mixed $typed): mixed => $typed === '' ? NULL : $settings->parseFor($job->id, $option, $typed);
        $parsed = $parse($value);
        // The same value is nobody else's: a double click sends it twice.
        if ((string) $shown !== (string) $this->shown[$option] && (isset($job->problems[$option]) || $parsed !== $parse($this->shown[$option]))) {
          $this->meanwhile[] = $option;
        }
        if ($value !== $shown) {
          $this->options[$option] = $value === '' ? NULL : $value;
        }
      }
      catch (InvalidValueException $e) {
        $this->errors[$fields[$option] ?? $option] = $e->getMessage();
      }
    }
  }

}
