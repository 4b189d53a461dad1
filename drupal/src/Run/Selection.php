<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\drucron\Job\HookPace;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Schedule\Retries;
use Drupal\drucron\Schedule\Timetable;

/**
 * Says which jobs a request is about, and when they are due.
 */
final class Selection {

  /**
   * What ManualRuns::all() gave when each request first asked.
   *
   * @var \WeakMap<\Drupal\drucron\Run\RunRequest, array<string, bool>>|null
   */
  private ?\WeakMap $asked = NULL;

  /**
   * The commands that each request has to look at.
   *
   * @var \WeakMap<\Drupal\drucron\Run\RunRequest, array<string, \Drupal\drucron\Job\Job>>|null
   */
  private ?\WeakMap $commands = NULL;

  public function __construct(
    private readonly JobRepository $jobs,
    private readonly Timetable $timetable,
    private readonly TimeInterface $time,
    private readonly ManualRuns $manualRuns,
    private readonly HookPace $pace,
    private readonly Retries $retries,
    private readonly IdleCommands $idle,
  ) {}

  /**
   * The jobs that a request covers, be they due or not, in order.
   *
   * With $queues TRUE only queues and backlogs, and with FALSE only hooks and
   * declared jobs. So no command is among the jobs of a run in this process.
   *
   * @phpstan-return array<string, \Drupal\drucron\Job\Job>
   */
  public function covered(RunRequest $request, ?bool $queues = NULL): array {
    $jobs = $queues === NULL ? $this->commands($request) : [];
    $jobs += ($queues !== TRUE && $request->hooks ? $this->jobs->hooks() : []) + ($queues !== FALSE ? $this->jobs->withItems() : []);
    return array_filter($jobs, fn (Job $job): bool => $this->covers($request, $job));
  }

  /**
   * Whether a request covers a job, by itself or through Run now.
   */
  public function covers(RunRequest $request, Job $job): bool {
    return $request->covers($job) || isset($this->asked($request)[$job->id]);
  }

  /**
   * Those of them that look due. Each is asked again once its lock is held.
   *
   * @phpstan-return array<string, \Drupal\drucron\Job\Job>
   */
  public function due(RunRequest $request, ?bool $queues = NULL): array {
    return $this->dueOf($request, $this->covered($request, $queues));
  }

  /**
   * Whether a command is among them, which needs a job process.
   */
  public function hasDueCommand(RunRequest $request): bool {
    return (bool) $this->dueOf($request, array_filter($this->commands($request), fn (Job $job): bool => $this->covers($request, $job)));
  }

  /**
   * Those of some jobs that look due.
   *
   * @phpstan-param array<string, \Drupal\drucron\Job\Job> $jobs
   * @phpstan-return array<string, \Drupal\drucron\Job\Job>
   */
  private function dueOf(RunRequest $request, array $jobs): array {
    $times = $request->force ? [] : $this->dueTimes($request, $jobs);
    $now = $this->time->getCurrentTime();
    return array_filter($jobs, fn (Job $job): bool => ($this->asked($request)[$job->id] ?? NULL) === FALSE || ($request->covers($job) && ($times[$job->id] ?? $now) <= $now));
  }

  /**
   * The Unix times from which those jobs that have a schedule are due.
   *
   * @phpstan-param array<string, \Drupal\drucron\Job\Job> $jobs
   * @phpstan-return array<string, int>
   */
  public function dueTimes(RunRequest $request, array $jobs): array {
    $round = $request->scope === Scope::Resident ? array_column(array_filter($jobs, HookPace::covers(...)), 'id') : [];
    return $this->timetable->dueTimes(array_filter(array_column($jobs, 'schedule', 'id'))) + ($round ? $this->timetable->roundTimes($round, $this->pace->schedule()) : []);
  }

  /**
   * Whether a job is due now. Of all callers one gets TRUE, and it moves on.
   */
  public function claim(RunRequest $request, Job $job): bool {
    $wasAsked = isset($this->asked($request)[$job->id]) && $this->manualRuns->take($job->id);
    // Neither is another attempt, so no step is left out.
    if ($job->schedule === NULL ? $job->kind === JobKind::Command : ($wasAsked || $request->force) && !$job->kind->hasItems()) {
      $this->retries->forget($job->id);
    }
    $isDue = $request->covers($job) && ($request->scope === Scope::Resident && HookPace::covers($job)
      ? $this->timetable->claimInRound($job->id, $this->pace->schedule())
      : $job->schedule === NULL || $this->timetable->claimOccurrence($job->id, $job->schedule));
    return $isDue || $wasAsked || $request->force;
  }

  /**
   * The jobs that are asked for, but whose schedule is wrong.
   *
   * @phpstan-return array<string, \Drupal\drucron\Job\Job>
   */
  public function broken(RunRequest $request): array {
    $jobs = $this->commands($request) + ($request->hooks ? $this->jobs->hooks() : []) + $this->jobs->withItems();
    return array_filter($jobs, fn (Job $job): bool => $request->wants($job) && !$request->covers($job));
  }

  /**
   * The commands, or none for a single run to which none can matter.
   *
   * @phpstan-return array<string, \Drupal\drucron\Job\Job>
   */
  private function commands(RunRequest $request): array {
    $this->commands ??= new \WeakMap();
    $goesBySchedule = $request->scope !== Scope::Resident && !$request->force && !$this->asked($request);
    return $this->commands[$request] ??= !$request->hooks || ($goesBySchedule && $this->idle->areAllIdle()) ? [] : $this->jobs->commands();
  }

  /**
   * For a cron run: whether each job that Run now has left to it has started.
   *
   * @phpstan-return array<string, bool>
   */
  private function asked(RunRequest $request): array {
    $this->asked ??= new \WeakMap();
    return $this->asked[$request] ??= $request->scope === Scope::Cron && $request->isForAll() ? $this->manualRuns->all() : [];
  }

}
