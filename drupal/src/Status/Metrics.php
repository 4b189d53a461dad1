<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\drucron\Schedule\Rate;
use Drupal\drucron\Text;

/**
 * The status in Prometheus's text format. What is unknown has no sample.
 */
final class Metrics {

  private const HELP = [
    'health' => 'The exit code of drucron:health: 0 OK, 1 warning, 2 critical.',
    'findings' => 'Findings of drucron:health, by kind.',
    'status_timestamp_seconds' => 'When these metrics were read.',
    'cron_last_timestamp_seconds' => 'The value of system.cron_last, or 0.',
    'lock_held' => 'Whether the cron lock is held.',
    'processes' => 'Processes that run jobs, or have not been cleaned up after.',
    'job_enabled' => 'Whether the job is on.',
    'job_paused' => 'Whether the job is paused, by itself or with all jobs.',
    'job_running_seconds' => 'Time in the current hook or item, or 0.',
    'job_last_run_timestamp_seconds' => 'When its last run started.',
    'job_last_duration_seconds' => 'The working time of its last run.',
    'job_consecutive_failures' => 'Its latest runs that failed, up to 100.',
    'job_next_run_timestamp_seconds' => 'When a job with a schedule is due.',
    'queue_items' => 'Items by state.',
    'queue_counted_timestamp_seconds' => 'When its items were last counted, where they are estimated.',
    'queue_failing_items' => 'Items whose last delivery failed, and that will be tried again.',
    'queue_oldest_age_seconds' => 'The age of the oldest item that is not set aside.',
    'queue_items_per_second' => 'Items finished lately, the time between runs included.',
    'queue_rate_limit_per_second' => 'The rate limit of a queue that has one.',
    'queue_outage' => 'Whether every item of the queue fails.',
    'queue_drain_seconds' => 'The time that the ready items take at that rate.',
  ];

  /**
   * The values, by metric and labels.
   *
   * @var array<string, array<string, float>>
   */
  private array $samples = [];

  /**
   * Collects the metrics of a status, and of its findings, the worst first.
   *
   * A site whose status cannot be read has only the findings.
   *
   * @phpstan-param list<\Drupal\drucron\Status\Finding> $findings
   */
  public function __construct(private readonly ?Status $status, array $findings) {
    $this->add('health', ($findings[0] ?? NULL)?->severity->code() ?? 0);
    foreach ($findings as $finding) {
      $this->add('findings', 1, code: $finding->code, severity: $finding->severity->value, cron_job: (string) $finding->job);
    }
    if ($status === NULL) {
      return;
    }
    $this->add('status_timestamp_seconds', $status->now);
    $this->add('cron_last_timestamp_seconds', $status->cronLast ?? 0);
    $this->add('lock_held', $status->lock !== NULL);
    foreach (Liveness::cases() as $state) {
      $this->add('processes', count(array_keys(array_column($status->processes, 'state'), $state, TRUE)), state: $state->value);
    }
    foreach ($status->jobs as $job) {
      $live = array_filter($status->processesOf($job->id), fn (Process $process): bool => $process->isLive());
      $this->add('job_enabled', $job->enabled, cron_job: $job->id);
      $this->add('job_paused', $job->paused, cron_job: $job->id);
      $this->add('job_running_seconds', max([0, ...array_column($live, 'busyFor')]), cron_job: $job->id);
      $this->add('job_last_run_timestamp_seconds', $job->last?->started, cron_job: $job->id);
      $this->add('job_last_duration_seconds', $job->last?->seconds, cron_job: $job->id);
      $this->add('job_consecutive_failures', $job->failuresInRow, cron_job: $job->id);
      $this->add('job_next_run_timestamp_seconds', $job->due, cron_job: $job->id);
    }
    foreach ($status->queues as $queue) {
      foreach (['ready', 'leased', 'delayed', 'aside', 'failed'] as $state) {
        $this->add('queue_items', $queue->$state, queue: $queue->name, state: $state);
      }
      $this->add('queue_counted_timestamp_seconds', $queue->isEstimate ? $queue->counted : NULL, queue: $queue->name);
      $this->add('queue_failing_items', $queue->failing, queue: $queue->name);
      $this->add('queue_oldest_age_seconds', $queue->oldestAge, queue: $queue->name);
      $this->add('queue_items_per_second', $queue->rate, queue: $queue->name);
      $job = $status->jobs[$queue->id] ?? NULL;
      $this->add('queue_rate_limit_per_second', $job?->rate ? 1 / Rate::interval($job->rate) : NULL, queue: $queue->name);
      $this->add('queue_outage', $job?->outageSince !== NULL && $queue->failing > 0, queue: $queue->name);
      $this->add('queue_drain_seconds', $queue->secondsToDrain, queue: $queue->name);
    }
    foreach (array_merge(...array_column($status->sections, 'samples')) as [$name, $value, $labels]) {
      $this->add($name, $value, ...$labels);
    }
  }

  /**
   * Writes every metric that has a sample.
   */
  public function text(): string {
    $families = $this->families();
    return implode('', array_map(fn (string $header, string $samples): string => $header . $samples, array_keys($families), $families));
  }

  /**
   * The lines of each metric's samples, by the lines that go before them.
   *
   * @phpstan-return array<string, string>
   */
  public function families(): array {
    $families = [];
    foreach (array_intersect_key(array_merge(self::HELP, ...array_column($this->status->sections ?? [], 'help')), $this->samples) as $name => $help) {
      $lines = array_map(fn (string $labels, float $value): string => "drucron_$name$labels " . round($value, 6) . "\n", array_keys($this->samples[$name]), $this->samples[$name]);
      $families["# HELP drucron_$name $help\n# TYPE drucron_$name gauge\n"] = implode('', $lines);
    }
    return $families;
  }

  /**
   * Gives lines of samples the label "site".
   */
  public static function ofSite(string $site, string $samples): string {
    $label = self::label('site', $site);
    return (string) preg_replace_callback('/^(\w+)(\{?)/m', fn (array $start): string => $start[1] . '{' . $label . ($start[2] ? ',' : '}'), $samples);
  }

  /**
   * Writes a label.
   */
  private static function label(string $name, string $text): string {
    return $name . '="' . addcslashes(Text::visible($text), '\\"') . '"';
  }

  /**
   * Adds to a series, as one that came twice would spoil the whole scrape.
   */
  private function add(string $name, bool|int|float|null $value, string ...$labels): void {
    $pairs = array_map(self::label(...), array_keys($labels), $labels);
    $series = $pairs ? '{' . implode(',', $pairs) . '}' : '';
    if ($value !== NULL) {
      $this->samples[$name][$series] = ($this->samples[$name][$series] ?? 0) + (float) $value;
    }
  }

}
