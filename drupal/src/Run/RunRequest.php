<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Schedule\Schedule;

/**
 * What a run is asked to do. By default: every job that is due.
 */
final class RunRequest {

  /**
   * Constructs a request. Times are in seconds.
   *
   * @param list<string>|null $jobs
   *   Only the jobs with these ids.
   * @param bool $force
   *   Whether they run even if they are off or not due.
   * @param bool $scheduledOnly
   *   Only jobs that have a schedule of their own.
   * @param bool $whole
   *   Whether it is the cron service's run: the only one at a time, and logged
   *   as core logs it. Other runs go by each job's lock.
   * @param bool $setCronLast
   *   Whether to set system.cron_last after the queues.
   * @param bool $drain
   *   Whether to work as "drush queue:run" does: beside stock cron, and without
   *   waiting out a suspension.
   * @param float $timeLimit
   *   Of the run, checked between hooks and items; 0 for none.
   * @param \Drupal\drucron\Schedule\Schedule|null $hookSchedule
   *   For hooks that have none of their own.
   * @param float|null $budget
   *   For each queue, in place of its own.
   * @param int|null $lease
   *   For each queue, in place of its own.
   * @param int $itemLimit
   *   Successes after which a queue stops; 0 for no limit.
   * @param \Drupal\drucron\Run\RunObserverInterface|null $observer
   *   Follows the run, and can stop it.
   * @param bool $evenIfOff
   *   Whether jobs that are off run when they are due.
   * @param bool $waitOutSuspensions
   *   Whether to wait for a queue that is suspended for a short while.
   * @param \Closure|null $beforeBatch
   *   Called between claiming items and giving the first to its worker.
   * @param \Closure|null $delegate
   *   Has the jobs run elsewhere while this run holds the lock, and returns a
   *   \Drucron\RunStatus.
   */
  public function __construct(
    public readonly ?array $jobs = NULL,
    public readonly bool $force = FALSE,
    public readonly bool $scheduledOnly = FALSE,
    public readonly bool $whole = FALSE,
    public readonly bool $setCronLast = FALSE,
    public readonly bool $drain = FALSE,
    public readonly float $timeLimit = 0,
    public readonly ?Schedule $hookSchedule = NULL,
    public readonly ?float $budget = NULL,
    public readonly ?int $lease = NULL,
    public readonly int $itemLimit = 0,
    public readonly ?RunObserverInterface $observer = NULL,
    public readonly bool $evenIfOff = FALSE,
    public readonly bool $waitOutSuspensions = TRUE,
    public readonly ?\Closure $beforeBatch = NULL,
    public readonly ?\Closure $delegate = NULL,
  ) {}

  /**
   * A copy in which the named arguments of the constructor differ.
   */
  public function with(mixed ...$changes): self {
    return new self(...$changes + get_object_vars($this));
  }

  /**
   * Whether the job is asked for, be it due or not.
   */
  public function covers(Job $job): bool {
    return ($this->jobs === NULL || in_array($job->id, $this->jobs, TRUE))
      && ($this->force || $job->isActive() || ($this->evenIfOff && $job->scheduleProblem() === NULL))
      && (!$this->scheduledOnly || $job->schedule !== NULL);
  }

  /**
   * The schedule that the job goes by in this run, if any.
   */
  public function scheduleOf(Job $job): ?Schedule {
    return $job->schedule ?? ($job->kind === JobKind::Queue ? NULL : $this->hookSchedule);
  }

}
