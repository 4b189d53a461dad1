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
   * @param int $now
   *   Unix time.
   * @param int|null $cronLast
   *   The value of system.cron_last.
   * @param list<int> $recentRuns
   *   When runs through drucron ended, the newest first; at most one in five
   *   minutes is known.
   * @param \Drupal\drucron\Status\CronLockHolder|null $lock
   *   Who has the lock "cron".
   * @param list<\Drupal\drucron\Status\Process> $processes
   *   What runs now, or has died and is yet to be cleaned up after.
   * @param array<string, \Drupal\drucron\Status\JobStatus> $jobs
   *   By id.
   * @param array<string, \Drupal\drucron\Status\QueueStatus> $queues
   *   By job id. One that has no worker is not among the jobs.
   * @param array<string, array{since: int, until: int|null}> $pauses
   *   By job id, or "*" for all jobs.
   */
  public function __construct(
    public readonly int $now,
    public readonly ?int $cronLast,
    public readonly array $recentRuns,
    public readonly ?CronLockHolder $lock,
    public readonly array $processes,
    public readonly array $jobs,
    public readonly array $queues,
    public readonly array $pauses,
  ) {}

  /**
   * The processes that are in a job, or died in it.
   *
   * @phpstan-return list<\Drupal\drucron\Status\Process>
   */
  public function processesOf(string $job): array {
    return array_values(array_filter($this->processes, fn (Process $process): bool => $process->job === $job));
  }

}
