<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;

/**
 * Where a job stands.
 */
final class JobStatus {

  /**
   * Constructs a status.
   *
   * @phpstan-param array<string, string> $problems
   */
  public function __construct(
    public readonly string $id,
    public readonly JobKind $kind,
    public readonly bool $enabled,
    // As typed; empty for whenever cron runs.
    public readonly string $schedule,
    // The Unix time of a scheduled job's next run, which may have passed.
    public readonly ?int $due,
    // That of the run after it.
    public readonly ?int $dueAgain,
    public readonly ?Entry $last,
    // How many of its latest runs failed.
    public readonly int $failuresInRow,
    // Processes that the job as a whole has ended since it last came through.
    public readonly int $deaths,
    // How it ended the last.
    public readonly ?string $deathError,
    // Why stored options are being ignored, by option.
    public readonly array $problems,
    // The Unix time at which the first of its failed runs in a row started.
    public readonly ?int $failingSince,
    // The Unix time since which every item of a queue has failed.
    public readonly ?int $outageSince,
    // Whether it is paused, by itself or with all jobs.
    public readonly bool $paused,
    // A queue's rate limit, as typed; empty for none.
    public readonly string $rate,
    // The time zone of a schedule that goes by the clock.
    public readonly ?string $timezone,
    // For a hook without a schedule, how often a supervisor is running it.
    public readonly ?string $pace = NULL,
    // The Unix time at which a queue's suspension ends.
    public readonly ?int $suspendedUntil = NULL,
    // The Unix time from which its rate limit lets another item start.
    public readonly ?int $nextItem = NULL,
  ) {}

  /**
   * Whether a wrong schedule, time zone or drucron.yml keeps it from running.
   */
  public function hasBrokenSchedule(): bool {
    return isset($this->problems['schedule']) || isset($this->problems['timezone']) || isset($this->problems[Job::MISTAKE]);
  }

  /**
   * Whether cron is meant to run it now.
   */
  public function isWorked(): bool {
    return $this->enabled && !$this->paused;
  }

}
