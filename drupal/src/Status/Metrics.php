<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\drucron\Console\Output;

/**
 * The status in Prometheus's text format. What is unknown has no sample.
 */
final class Metrics {

  /**
   * Writes every metric.
   *
   * @param \Drupal\drucron\Status\Status $status
   *   The status.
   * @param list<\Drupal\drucron\Status\Finding> $findings
   *   Its findings about health, the worst first.
   */
  public static function text(Status $status, array $findings): string {
    $perJob = fn (\Closure $value): array => array_map(fn (JobStatus $job): array => [['cron_job' => $job->id], $value($job)], $status->jobs);
    $perQueue = fn (string $property, array $labels = []): array => array_map(
      fn (QueueStatus $queue): array => [['queue' => $queue->name] + $labels, $queue->$property],
      array_values($status->queues),
    );
    $busy = fn (JobStatus $job): float => max([
      0,
      ...array_map(fn (Process $process): float => $process->isLive() ? $process->busyFor : 0, $status->processesOf($job->id)),
    ]);
    $states = array_count_values(array_column($status->processes, 'state')) + array_fill_keys(['alive', 'dead', 'frozen', 'silent'], 0);
    $items = array_merge(...array_map(fn (string $state): array => $perQueue($state, ['state' => $state]), ['ready', 'leased', 'delayed', 'aside']));

    return implode('', [
      self::gauge('health', 'The exit code of drucron:health: 0 OK, 1 warning, 2 critical.', [[[], ($findings[0] ?? NULL)?->severity->code() ?? 0]]),
      self::gauge('findings', 'Findings of drucron:health, by kind.', self::findings($findings)),
      self::gauge('status_timestamp_seconds', 'When these metrics were read.', [[[], $status->now]]),
      self::gauge('cron_last_timestamp_seconds', 'The value of system.cron_last, or 0.', [[[], $status->cronLast ?? 0]]),
      self::gauge('lock_held', 'Whether the cron lock is held.', [[[], $status->lock !== NULL]]),
      self::gauge('processes', 'Processes that run jobs, or have not been cleaned up after.', array_map(fn (string $state): array => [['state' => $state], $states[$state]], array_keys($states))),
      self::gauge('job_enabled', 'Whether the job is on.', $perJob(fn (JobStatus $job) => $job->enabled)),
      self::gauge('job_running_seconds', 'Time in the current hook or item, or 0.', $perJob($busy)),
      self::gauge('job_last_run_timestamp_seconds', 'When its last run started.', $perJob(fn (JobStatus $job) => $job->last?->started)),
      self::gauge('job_last_duration_seconds', 'The working time of its last run.', $perJob(fn (JobStatus $job) => $job->last?->seconds)),
      self::gauge('job_consecutive_failures', 'Its latest runs that failed, up to failures_critical.', $perJob(fn (JobStatus $job) => $job->failuresInRow)),
      self::gauge('job_next_run_timestamp_seconds', 'When a job with a schedule is due.', $perJob(fn (JobStatus $job) => $job->due)),
      self::gauge('queue_items', 'Items by state.', $items),
      self::gauge('queue_failing_items', 'Items whose last delivery failed, and that will be tried again.', $perQueue('failing')),
      self::gauge('queue_oldest_age_seconds', 'The age of the oldest item that is not set aside.', $perQueue('oldestAge')),
      self::gauge('queue_items_per_second', 'Items finished lately, the time between runs included.', $perQueue('rate')),
      self::gauge('queue_drain_seconds', 'The time that the ready items take at that rate.', $perQueue('secondsToDrain')),
    ]);
  }

  /**
   * One sample for the findings that have the same labels.
   *
   * @phpstan-param list<\Drupal\drucron\Status\Finding> $findings
   *
   * @phpstan-return array<array{array<string, string>, int}>
   */
  private static function findings(array $findings): array {
    $samples = [];
    foreach ($findings as $finding) {
      $labels = ['code' => $finding->code, 'severity' => $finding->severity->value, 'cron_job' => (string) $finding->job];
      $key = implode(' ', $labels);
      $samples[$key] = [$labels, ($samples[$key][1] ?? 0) + 1];
    }
    return $samples;
  }

  /**
   * Writes one metric, from pairs of labels and a value.
   *
   * @phpstan-param array<array{array<string, string>, bool|int|float|null}> $samples
   */
  private static function gauge(string $name, string $help, array $samples): string {
    $lines = [];
    foreach ($samples as [$labels, $value]) {
      $pairs = array_map(fn (string $label, string $text): string => $label . '="' . addcslashes(Output::visible($text), '\\"') . '"', array_keys($labels), $labels);
      // By series, as one that came twice would spoil the whole scrape.
      $series = "drucron_$name" . ($pairs ? '{' . implode(',', $pairs) . '}' : '');
      $lines[$series] ??= $value === NULL ? NULL : "$series " . round((float) $value, 6) . "\n";
    }
    $text = implode('', $lines);
    return $text === '' ? '' : "# HELP drucron_$name $help\n# TYPE drucron_$name gauge\n$text";
  }

}
