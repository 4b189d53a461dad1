<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\RunStatus;

/**
 * What came of any number of runs, in this process or in others.
 */
final class RunSummary {

  /**
   * By job id.
   *
   * @var array<string, \Drupal\drucron\Run\JobResult>
   */
  public array $results = [];

  public function __construct(public RunStatus $status = RunStatus::Completed) {}

  /**
   * Reads the result of one run.
   */
  public static function of(RunResult $run): self {
    $summary = new self($run->status);
    foreach ($run->reports as $report) {
      $summary->add(JobResult::fromReport($report));
    }
    foreach ($run->broken as $job => $error) {
      $summary->add(new JobResult((string) $job, 'failed', stop: 'error', error: $error));
    }
    return $summary;
  }

  /**
   * Adds later results.
   */
  public function add(JobResult ...$results): void {
    foreach ($results as $result) {
      $this->results[$result->job] = isset($this->results[$result->job]) ? $this->results[$result->job]->plus($result) : $result;
    }
  }

  /**
   * Those of some jobs that the run did not get to.
   *
   * @phpstan-param list<string> $jobs
   *
   * @phpstan-return list<string>
   */
  public function unreached(array $jobs): array {
    return array_values(array_filter($jobs, fn (string $job): bool => ($this->results[$job]->outcome ?? 'not_reached') === 'not_reached'));
  }

  /**
   * Whether it ended by itself, and not by a signal or another's lock.
   */
  public function ranItsCourse(): bool {
    return $this->status === RunStatus::Completed || $this->status === RunStatus::TimeLimit;
  }

}
