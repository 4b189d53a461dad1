<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\RunStatus;

/**
 * What came of a run. Jobs that were off or not due may be left out.
 */
final class RunResult {

  /**
   * Constructs a result.
   *
   * @param \Drucron\RunStatus $status
   *   How the run ended.
   * @param float $seconds
   *   How long it took.
   * @param array<string, \Drucron\HookReport|\Drucron\QueueReport> $reports
   *   By job id.
   * @param array<string, string> $broken
   *   Why jobs could not even start, by job id.
   * @param array<string, \Drupal\drucron\Job\Job> $jobs
   *   The jobs that were asked for, be they due or not.
   * @param array<string, float|null> $suspensions
   *   With RunRequest::$beforeBatch, the seconds that each suspended queue
   *   last asked for, by job id.
   */
  public function __construct(
    public readonly RunStatus $status,
    public readonly float $seconds = 0,
    public readonly array $reports = [],
    public readonly array $broken = [],
    public readonly array $jobs = [],
    public readonly array $suspensions = [],
  ) {}

}
