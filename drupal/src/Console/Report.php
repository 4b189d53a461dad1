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
 * Prints what came of jobs.
 */
final class Report {

  /**
   * Whether the job, or one of its items, failed.
   */
  public static function isFailure(HookReport|QueueReport $result): bool {
    return JobOutcome::from($result->outcome->value)->isFailure();
  }

  /**
   * A job's outcome, for people.
   */
  public static function outcome(HookReport|QueueReport $result): string {
    return JobOutcome::from($result->outcome->value)->describe($result->succeeded ?? 0, $result->failed ?? 0);
  }

  /**
   * A job's counts and its error, for people.
   */
  public static function details(HookReport|QueueReport $result): string {
    $counts = $result instanceof HookReport ? '' : Words::counts([
      'done' => $result->succeeded,
      'failed' => $result->failed,
      'set aside' => $result->setAside,
      'delayed' => $result->delayed,
      'passed over' => $result->passedOver,
    ]);
    $more = match ($result->stopReason ?? NULL) {
      StopReason::Budget => 'more to do',
      StopReason::Throttled => 'waiting for its rate limit',
      StopReason::Outage => 'slowed down until an item succeeds',
      default => NULL,
    };
    return implode(', ', array_filter([$counts, $more, $result->error]));
  }

  /**
   * Prints the report for scripts.
   */
  public static function json(Output $output, RunResult $run, float $seconds): void {
    $output->json(self::data($run, $seconds));
  }

  /**
   * What that report holds.
   *
   * @phpstan-return array<string, mixed>
   */
  public static function data(RunResult $run, float $seconds): array {
    return [
      'status' => $run->status->value,
      'seconds' => round($seconds, 6),
      'jobs' => array_values(array_map(fn (HookReport|QueueReport $result): array => [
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
      ]), $run->jobs)),
    ];
  }

  /**
   * Prints the report for people.
   */
  public static function table(Output $output, RunResult $run, float $seconds, bool $named): void {
    $hidden = $named ? [] : [Outcome::Empty, Outcome::NotDue];
    $shown = array_filter($run->jobs, fn (HookReport|QueueReport $result): bool => !in_array($result->outcome, $hidden, TRUE));
    if ($shown) {
      $output->table(['Job', 'Outcome', 'Time', 'Details'], array_map(fn (HookReport|QueueReport $result): array => [
        $result->id,
        self::outcome($result),
        // Several workers add up to more time than has passed.
        $result->seconds > 0 ? Duration::format(min($result->seconds, $seconds)) : '',
        match ($result->outcome) {
          Outcome::Locked => 'Another process is running it.',
          Outcome::Paused => 'drucron:resume ends the pause.',
          default => self::details($result),
        },
      ], $shown));
    }
    $failures = array_keys(array_filter($shown, fn (HookReport|QueueReport $result): bool => self::isFailure($result)));
    $time = Duration::format($seconds);
    match ($run->status) {
      RunStatus::Completed => $output->line($shown ? "Finished in $time." : 'Nothing was due.'),
      RunStatus::TimeLimit => $output->line("Stopped at the time limit, after $time."),
      RunStatus::Exhausted => $output->line("Stopped after $time, before memory ran out."),
      RunStatus::Locked => $output->note('Cron is running elsewhere. drucron:status tells where.'),
      RunStatus::Interrupted => $output->error("Interrupted after $time. Unfinished items are back in their queues."),
      RunStatus::LockLost => $output->error('Another process took this one for dead or stuck, and took over.'),
    };
    if ($failures) {
      $output->error('Failed: ' . implode(', ', $failures) . '.');
    }
  }

}
