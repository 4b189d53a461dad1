<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drupal\drucron\Job\Job;

/**
 * What a run is asked to do. By default: every job that is due.
 */
final class RunRequest {

  /**
   * Constructs a request.
   *
   * @phpstan-param list<string>|null $jobs
   */
  public function __construct(
    // Only the jobs with these ids. For Scope::Resident, only these queues, be
    // they on or off.
    public readonly ?array $jobs = NULL,
    // Whether they run even if they are off or not due.
    public readonly bool $force = FALSE,
    public readonly Scope $scope = Scope::Jobs,
    // Of the run in seconds, checked between hooks and items; 0 for none.
    public readonly float $timeLimit = 0,
    public readonly QueueLimits $limits = new QueueLimits(),
    // Whether any jobs but queues are asked for.
    public readonly bool $hooks = TRUE,
  ) {}

  /**
   * Whether the job is asked for, be it due or not, and whatever its schedule.
   */
  public function wants(Job $job): bool {
    $isNamed = in_array($job->id, $this->jobs ?? [], TRUE);
    if ($this->scope === Scope::Resident && !$this->force) {
      return $job->kind->hasItems() && $this->jobs !== NULL ? $isNamed : $job->options->enabled;
    }
    return ($this->jobs === NULL || $isNamed) && ($this->force || $job->options->enabled);
  }

  /**
   * The same, unless its schedule is wrong.
   */
  public function covers(Job $job): bool {
    return $this->wants($job) && ($this->force || $job->scheduleProblem() === NULL);
  }

  /**
   * Whether it is about every job that is on.
   */
  public function isForAll(): bool {
    return $this->jobs === NULL && $this->hooks;
  }

}
