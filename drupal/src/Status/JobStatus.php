<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\drucron\History\Entry;

/**
 * Where a job stands.
 */
final class JobStatus {

  /**
   * Constructs a status.
   *
   * @param string $id
   *   The job id.
   * @param string $kind
   *   One of hook, service and queue.
   * @param bool $enabled
   *   Whether it is on.
   * @param string $schedule
   *   As typed; empty for whenever cron runs.
   * @param int|null $due
   *   The Unix time of a scheduled job's next run, which may have passed.
   * @param int|null $dueAgain
   *   That of the run after it.
   * @param \Drupal\drucron\History\Entry|null $last
   *   Its latest run.
   * @param int $failuresInRow
   *   How many of its latest runs failed.
   * @param int $deaths
   *   Processes that the job as a whole has ended since it last came through.
   * @param string|null $deathError
   *   How it ended the last.
   * @param array<string, string> $problems
   *   Why stored options are being ignored, by option.
   * @param int|null $failingSince
   *   The Unix time at which the first of its failed runs in a row started.
   * @param int|null $outageSince
   *   The Unix time since which every item of a queue has failed.
   * @param bool $paused
   *   Whether it is paused, by itself or with all jobs.
   * @param string $rate
   *   A queue's rate limit, as typed; empty for none.
   */
  public function __construct(
    public readonly string $id,
    public readonly string $kind,
    public readonly bool $enabled,
    public readonly string $schedule,
    public readonly ?int $due,
    public readonly ?int $dueAgain,
    public readonly ?Entry $last,
    public readonly int $failuresInRow,
    public readonly int $deaths,
    public readonly ?string $deathError,
    public readonly array $problems,
    public readonly ?int $failingSince,
    public readonly ?int $outageSince,
    public readonly bool $paused,
    public readonly string $rate,
  ) {}

  /**
   * Whether a schedule or a time zone that is wrong keeps it from running.
   */
  public function hasBrokenSchedule(): bool {
    return isset($this->problems['schedule']) || isset($this->problems['timezone']);
  }

  /**
   * Whether cron is meant to run it now.
   */
  public function isWorked(): bool {
    return $this->enabled && !$this->paused;
  }

}
