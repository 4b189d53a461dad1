<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drucron\HookReport;
use Drucron\Outcome;
use Drucron\QueueReport;
use Drucron\RunStatus;
use Drucron\StopReason;
use Drupal\drucron\Duration;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Run\RunResult;
use Drupal\drucron\Status\Words;

/**
 * What came of jobs: as data, which scripts and other processes get, and words.
 */
final class Report {

  /**
   * A run.
   *
   * @phpstan-return array<string, mixed>
   */
  public static function data(RunResult $run, float $seconds): array {
    return [
      'status' => $run->status->value,
      'seconds' => round($seconds, 6),
      'jobs' => array_values(array_map(self::job(...), $run->jobs)),
    ];
  }

  /**
   * One of its jobs.
   *
   * @phpstan-return array<string, mixed>
   */
  public static function job(HookReport|QueueReport $result): array {
    return [
      'job' => $result->id,
      'outcome' => $result->outcome->value,
      'seconds' => round($result->seconds, 6),
      'error' => $result->error,
    ] + ($result instanceof HookReport ? [] : [
      'succeeded' => $result->succeeded,
      'failed' => $result->failed,
      'set_aside' => $result->setAside,
      'delayed' => $result->delayed,
      'passed_over' => $result->passedOver,
      'stop_reason' => $result->stopReason->value,
      'store' => $result->store->value,
    ]);
  }

  /**
   * Whether the job, or one of its items, failed.
   *
   * @phpstan-param array<string, mixed> $job
   */
  public static function isFailure(array $job): bool {
    return JobOutcome::from($job['outcome'])->isFailure();
  }

  /**
   * A job's outcome, for people.
   *
   * @phpstan-param array<string, mixed> $job
   */
  public static function outcome(array $job): string {
    return JobOutcome::from($job['outcome'])->describe($job['succeeded'] ?? 0, $job['failed'] ?? 0);
  }

  /**
   * A job's counts and its error, for people.
   *
   * @phpstan-param array<string, mixed> $job
   */
  public static function details(array $job): string {
    $counts = !isset($job['stop_reason']) ? '' : Words::counts([
      'done' => $job['succeeded'],
      'failed' => $job['failed'],
      'set aside' => $job['set_aside'],
      'delayed' => $job['delayed'],
      'passed over' => $job['passed_over'],
    ]);
    $more = match (StopReason::tryFrom($job['stop_reason'] ?? '')) {
      StopReason::Budget => 'more to do',
      StopReason::Throttled => 'waiting for its rate limit',
      StopReason::Outage => 'slowed down until an item succeeds',
      default => NULL,
    };
    return implode(', ', array_filter([$counts, $more, $job['error']]));
  }

  /**
   * Prints a run for people.
   *
   * @phpstan-param array<string, mixed> $run
   */
  public static function table(Output $output, array $run, bool $named): void {
    $hidden = $named ? [] : [Outcome::Empty->value, Outcome::NotDue->value];
    $shown = array_filter($run['jobs'], fn (array $job): bool => !in_array($job['outcome'], $hidden, TRUE));
    if ($shown) {
      $output->table(['Job', 'Outcome', 'Time', 'Details'], array_map(fn (array $job): array => [
        $job['job'],
        self::outcome($job),
        // Several workers add up to more time than has passed.
        $job['seconds'] > 0 ? Duration::format(min($job['seconds'], $run['seconds'])) : '',
        match (Outcome::from($job['outcome'])) {
          Outcome::Locked => 'Another process is running it.',
          Outcome::Paused => 'drucron:resume ends the pause.',
          default => self::details($job),
        },
      ], $shown));
    }
    $failures = array_column(array_filter($shown, self::isFailure(...)), 'job');
    $time = Duration::format($run['seconds']);
    match (RunStatus::from($run['status'])) {
      RunStatus::Completed => $output->line($shown ? "Finished in $time." : 'Nothing was due.'),
      RunStatus::TimeLimit => $output->line("Stopped at the time limit, after $time."),
      RunStatus::Exhausted => $output->line("Stopped after $time, before memory ran out."),
      RunStatus::Locked => $output->note('Cron is running elsewhere. drucron:status tells where.'),
      RunStatus::Interrupted => $output->error("Interrupted after $time. Unfinished items stay in their queues."),
      RunStatus::LockLost => $output->error('Another process took this one for dead or stuck, and took over.'),
    };
    if ($failures) {
      $output->error('Failed: ' . implode(', ', $failures) . '.');
    }
  }

}
