<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\RunStatus;
use Drupal\Core\State\StateInterface;
use Drupal\drucron\Job\Job;

/**
 * Lets no job starve when every run ends at its time limit.
 *
 * The jobs that one run does not reach get the first half of the next.
 */
final class Rotation {

  public const STATE_KEY = 'drucron.unreached';

  public function __construct(
    private readonly JobRunner $runner,
    private readonly StateInterface $state,
  ) {}

  /**
   * Carries out a request that has a time limit.
   *
   * @phpstan-param \Closure(\Drupal\drucron\Run\RunRequest): \Drupal\drucron\Run\RunSummary $execute
   */
  public function run(RunRequest $request, \Closure $execute): RunSummary {
    $deadline = hrtime(TRUE) / 1e9 + $request->timeLimit;
    $due = array_column($this->runner->due($request), 'id');
    $stored = (array) $this->state->get(self::STATE_KEY, []);
    $owed = array_values(array_intersect($due, $stored));

    $summary = $owed
      ? $execute($request->with(jobs: $owed, timeLimit: $request->timeLimit / 2, whole: FALSE, setCronLast: FALSE))
      : new RunSummary();
    $left = $deadline - hrtime(TRUE) / 1e9;
    if ($summary->ranItsCourse()) {
      $unreached = $summary->unreached($due);
      $jobs = array_filter($due, fn (string $job): bool => str_starts_with($job, Job::QUEUE_PREFIX) || in_array($job, $unreached, TRUE));
      $rest = $left > 0 ? $execute($request->with(jobs: array_values($jobs), timeLimit: $left)) : new RunSummary(RunStatus::TimeLimit);
      $summary->add(...array_values($rest->results));
      $summary->status = $rest->status;
    }
    if (!$summary->ranItsCourse()) {
      return $summary;
    }

    // Nobody joins the waiting list until all who are on it have had a turn.
    $notAskedFor = $request->jobs === NULL ? [] : array_diff($stored, $due);
    $waiting = [...$notAskedFor, ...($summary->unreached($owed) ?: $summary->unreached($due))];
    if ($waiting !== $stored) {
      $this->state->set(self::STATE_KEY, $waiting);
    }
    if ($request->setCronLast && $summary->status === RunStatus::TimeLimit && !$summary->unreached($owed ?: $due)) {
      $this->runner->run(new RunRequest(jobs: [], setCronLast: TRUE));
    }
    return $summary;
  }

}
