<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drucron\Plan;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\State\StateInterface;
use Drupal\drucron\Job\HookPace;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Run\QueueBuilder;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\Selection;

/**
 * Describes the jobs to the extension's scheduler.
 */
final class Planner {

  public function __construct(
    private readonly Selection $selection,
    private readonly JobRepository $jobs,
    private readonly QueueBuilder $queues,
    private readonly Pauses $pauses,
    private readonly ManualRuns $manualRuns,
    private readonly HookPace $pace,
    private readonly StateInterface $state,
    private readonly TimeInterface $time,
  ) {}

  /**
   * The plans of one run. A job that is not due may have begun in it already.
   *
   * @phpstan-param list<string> $first
   * @phpstan-return list<\Drucron\Plan>
   */
  public function run(RunRequest $request, array $first): array {
    $due = $this->selection->due($request);
    return array_map(fn (Job $job): Plan => new Plan(
      ...$this->describe($request, $job),
      due: $job->schedule === NULL ? NULL : (isset($due[$job->id]) ? 0 : PHP_INT_MAX),
      first: in_array($job->id, $first, TRUE),
    ), array_values($this->selection->covered($request)));
  }

  /**
   * The jobs of a supervisor that stays.
   */
  public function survey(RunRequest $request, string $release): SurveyAnswer {
    $jobs = $this->selection->covered($request);
    $due = $this->selection->dueTimes($request, $jobs);
    $manual = $request->isForAll() ? $this->manualRuns->all() : [];
    foreach ($manual ? array_intersect_key($this->jobs->all(), $manual) : [] as $id => $job) {
      // A queue that is off stays on the list, to have all of its budget.
      $due[$id] = $manual[$id] ? $due[$id] ?? (isset($jobs[$id]) ? NULL : PHP_INT_MAX) : 0;
      $jobs[$id] = $job;
    }
    if ($request->hooks) {
      $this->manualRuns->noteSupervisor(TRUE, $request->isForAll());
    }
    $jobs = array_filter($jobs, fn (Job $job): bool => !$this->pauses->isPaused($job->id));
    $plans = array_map(fn (Job $job): array => $this->describe($request, $job) + [
      'due' => $due[$job->id] ?? NULL,
    ], array_values($jobs));

    $cronLast = (int) $this->state->get('system.cron_last');
    $finishDue = $this->pace->schedule($problem)->next($cronLast > $this->time->getCurrentTime() + 300 ? 0 : $cronLast);
    $finishes = $request->hooks && !$this->pauses->isPaused(Pauses::ALL);
    $warnings = array_map(fn (Job $job): string => "$job->id does not run, because its {$job->wrongPart()} is wrong: {$job->scheduleProblem()}", $this->selection->broken($request));
    return new SurveyAnswer($plans, $finishes ? $finishDue : NULL, $release, array_values(array_filter([
      $problem,
      ...$warnings,
    ])), array_keys($manual), renewAt: min([PHP_INT_MAX, ...array_filter(array_column($this->pauses->all(), 'until'))]));
  }

  /**
   * What every plan has.
   *
   * @phpstan-return array{job: string, budget: float, concurrency: int, itemLimit: int, native: bool, followsAll: bool, inRound: bool, apart: bool}
   */
  private function describe(RunRequest $request, Job $job): array {
    return [
      'job' => $job->id,
      'budget' => $request->limits->budget ?? $job->options->budget,
      'concurrency' => $job->options->concurrency,
      'itemLimit' => $request->limits->items,
      'native' => $this->queues->isInTable($job),
      'followsAll' => $this->queues->followsAll($job),
      'inRound' => HookPace::covers($job) && $job->kind !== JobKind::Command,
      'apart' => $job->kind === JobKind::Command,
    ];
  }

}
