<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

/**
 * What cron is doing at one moment.
 */
final class Status {

  /**
   * Constructs a status.
   *
   * @phpstan-param list<int> $recentRuns
   * @phpstan-param list<\Drupal\drucron\Status\Process> $processes
   * @phpstan-param array<string, \Drupal\drucron\Status\JobStatus> $jobs
   * @phpstan-param array<string, \Drupal\drucron\Status\QueueStatus> $queues
   * @phpstan-param array<string, array{since: int, until: int|null}> $pauses
   */
  public function __construct(
    // Unix time.
    public readonly int $now,
    public readonly ?int $cronLast,
    // When runs through drucron ended, the newest first; at most one in five
    // minutes is known.
    public readonly array $recentRuns,
    public readonly ?CronLockHolder $lock,
    // What runs now, or has died and is yet to be cleaned up after.
    public readonly array $processes,
    public readonly array $jobs,
    // By job id. One that has no worker is not among the jobs.
    public readonly array $queues,
    // By job id, or "*" for all jobs.
    public readonly array $pauses,
    // What submodules add: a list of Section objects.
    public readonly array $sections = [],
  ) {}

  /**
   * Whether drucron has done cron's latest run, in this PHP or the other.
   */
  public function isWorkedByDrucron(): bool {
    return $this->processes || ($this->recentRuns && $this->cronLast <= $this->recentRuns[0] + Housekeeping::INTERVAL);
  }

  /**
   * The processes that are in a job, or died in it.
   *
   * @phpstan-return list<\Drupal\drucron\Status\Process>
   */
  public function processesOf(string $job): array {
    return array_values(array_filter($this->processes, fn (Process $process): bool => $process->job === $job));
  }

}
