<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drucron\RunStatus;
use Drucron\Task;
use Drucron\Turn;
use Drupal\drucron\Availability;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Database\NativeConnection;
use Drupal\drucron\Event\CronAliveEvent;
use Drupal\drucron\Event\Events;
use Drupal\drucron\Event\ProcessTakenEvent;
use Drupal\drucron\Job\HookPace;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\QueueBuilder;
use Drupal\drucron\Run\Readiness;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\Scope;
use Drupal\drucron\Run\Selection;
use Symfony\Component\DependencyInjection\Attribute\AutowireServiceClosure;

/**
 * The life of a job process, between its boot and its end.
 */
final class JobProcess {

  public function __construct(
    private readonly JobRunner $runner,
    private readonly Selection $selection,
    private readonly Planner $planner,
    private readonly Readiness $readiness,
    private readonly Admission $admission,
    private readonly ManualRuns $manualRuns,
    private readonly JobRepository $jobs,
    private readonly QueueBuilder $queues,
    private readonly ConnectionKeeper $keeper,
    private readonly Events $events,
    #[AutowireServiceClosure(Dispatcher::class)]
    private readonly \Closure $dispatcher,
    #[AutowireServiceClosure(MemberSurvey::class)]
    private readonly \Closure $memberSurvey,
    private readonly HookPace $pace,
    private readonly NativeConnection $native,
  ) {}

  /**
   * Does what the supervisor wants.
   */
  public function serve(Turn $turn, Orders $orders): void {
    $this->events->dispatch(new ProcessTakenEvent());
    $this->pace->site = $orders->site;
    if ($turn->task === Task::TakeOver) {
      ($this->dispatcher)()->command($orders, 1);
    }
    elseif ($turn->task === Task::Survey) {
      $this->survey($turn, $orders);
    }
    elseif ($turn->task === Task::Job) {
      $this->runner->take($turn, $orders->request, $this->turns($turn, $orders));
    }
    elseif ($this->admission->admit($turn, $orders) && $this->runner->run(new RunRequest([], scope: Scope::Resident, hooks: FALSE))->status === RunStatus::Completed) {
      $turn->answer();
    }
  }

  /**
   * The jobs that the supervisor orders, but for those that are gone or off.
   *
   * @phpstan-return \Generator<array{\Drupal\drucron\Job\Job, bool, bool}>
   */
  private function turns(Turn $first, Orders $orders): \Generator {
    $request = $orders->request;
    $known = [];
    for ($turn = $first; $turn !== NULL && $this->admission->admit($turn, $orders);) {
      $byHand = in_array($turn->job, $orders->manual, TRUE) && ($this->manualRuns->take($turn->job) || $turn->continues);
      $known += isset($known[$turn->job]) ? [] : $this->jobs->ofKindOf($turn->job);
      $job = $known[$turn->job] ?? NULL;
      if ($job !== NULL && ($byHand || $this->selection->covers($request, $job))) {
        yield [$job, $byHand, $turn->continues];
      }
      else {
        $turn->skip();
      }
      $jobs = $request->scope === Scope::Resident && $job !== NULL && $request->covers($job) ? [$job->id => $job] : [];
      $turn->setDue($this->keeper->retrying(fn (): array => $this->selection->dueTimes($request, $jobs))[$turn->job] ?? PHP_INT_MAX);
      $turn = $this->admission->isOutdated() ? NULL : $turn->next();
    }
  }

  /**
   * Frees what dead processes held, and lists the jobs.
   */
  private function survey(Turn $turn, Orders $orders): void {
    $obstacle = $this->readiness->obstacle();
    $paused = $obstacle === Availability::OUTDATED ? $obstacle : NULL;
    if ($obstacle !== $paused) {
      $turn->answer(serialize($obstacle));
      return;
    }
    if ($paused ??= ($reason = $this->admission->whyPaused($orders)) ? "$reason --force overrides this." : NULL) {
      $turn->answer(serialize(new SurveyAnswer(paused: $paused)));
      return;
    }
    $this->runner->rescue();
    $release = $this->admission->booted();
    $answer = $orders->site === NULL ? $this->planner->survey($orders->request, $release) : ($this->memberSurvey)()->take($orders, $release);
    $turn->answer(serialize($answer));
    $this->events->dispatch(new CronAliveEvent());
    if ($orders->site !== NULL) {
      return;
    }
    $this->native->release();
    // The supervisor can only see into core's table.
    $jobs = $this->jobs->withItems();
    $unseen = array_filter($answer->plans, fn (array $plan): bool => !$plan['native'] && isset($jobs[$plan['job']]));
    $turn->count(array_map(fn (array $plan): \Closure => fn (): int => $this->queues->count($jobs[$plan['job']]), $unseen));
  }

}
