<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\RunReport;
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
   * @param array<string, \Drupal\drucron\Run\JobResult> $jobs
   *   By job id.
   * @param \Drupal\drucron\Run\Rest|null $rest
   *   What it has left for job processes.
   * @param list<string> $owed
   *   The jobs that its time limit has left out, and that go first next time.
   */
  public function __construct(
    public readonly RunStatus $status,
    public readonly array $jobs = [],
    public readonly ?Rest $rest = NULL,
    public readonly array $owed = [],
  ) {}

  /**
   * Reads a report of the extension.
   */
  public static function of(RunReport $report): self {
    $jobs = array_map(JobResult::fromReport(...), [...array_values($report->hooks), ...array_values($report->queues)]);
    return new self($report->status, array_column($jobs, NULL, 'job'), $report->spent === NULL ? NULL : new Rest($report->finished, $report->spent), $report->owed);
  }

  /**
   * The same with more results, which add to those of the same jobs.
   *
   * @phpstan-param array<\Drupal\drucron\Run\JobResult> $results
   */
  public function plus(array $results): self {
    $jobs = $this->jobs;
    foreach ($results as $result) {
      $jobs[$result->job] = isset($jobs[$result->job]) ? $jobs[$result->job]->plus($result) : $result;
    }
    return new self($this->status, $jobs, $this->rest, $this->owed);
  }

}
