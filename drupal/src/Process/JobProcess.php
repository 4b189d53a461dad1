<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drucron\RunStatus;
use Drucron\Task;
use Drucron\Turn;
use Drupal\drucron\Availability;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Event\Events;
use Drupal\drucron\Event\ProcessTakenEvent;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\QueueBuilder;
use Drupal\drucron\Run\QueueLimits;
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
    private readonly Release $release,
    private readonly ManualRuns $manualRuns,
    private readonly JobRepository $jobs,
    private readonly QueueBuilder $queues,
    private readonly ConnectionKeeper $keeper,
    private readonly Events $events,
    #[AutowireServiceClosure(Dispatcher::class)]
    private readonly \Closure $dispatcher,
  ) {}

  /**
   * Does what the supervisor wants.
   */
  public function serve(Turn $turn, string $storedOrders): void {
    $this->events->dispatch(new ProcessTakenEvent());
    $classes = [Orders::class, RunRequest::class, QueueLimits::class];
    $orders = unserialize($storedOrders, ['allowed_classes' => $classes]);
    if ($turn->task === Task::TakeOver) {
      ($this->dispatcher)()->takeOver($orders);
    }
    elseif ($turn->task === Task::Survey) {
      $this->survey($turn, $orders);
    }
    elseif ($this->readiness->obstacle() !== NULL || $this->whyPaused($orders, $orders->release !== $this->release->fingerprint()) !== NULL) {
      $turn->decline();
    }
    elseif ($turn->task === Task::Job) {
      $this->take($turn, $orders->request, in_array($turn->job, $orders->manual, TRUE));
    }
    elseif ($this->runner->run(new RunRequest([], scope: Scope::Resident, hooks: FALSE))->status === RunStatus::Completed) {
      $turn->answer();
    }
  }

  /**
   * Gives a job its turn, unless it has gone or been turned off meanwhile.
   */
  private function take(Turn $turn, RunRequest $request, bool $mayBeManual): void {
    $asked = $mayBeManual && ($this->manualRuns->take($turn->job) || $turn->continues) ? new RunRequest(force: TRUE, scope: Scope::Resident) : $request;
    $job = $this->jobs->find($turn->job);
    $job = $job !== NULL && $this->selection->covers($asked, $job) ? $job : NULL;
    $job === NULL ? $turn->skip() : $this->runner->take($turn, $asked, $job);
    $due = $this->keeper->retrying(fn (): array => $this->selection->dueTimes($request, $job && $request->covers($job) ? [$turn->job => $job] : []));
    $turn->setDue($due[$turn->job] ?? PHP_INT_MAX);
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
    if ($paused ??= $this->whyPaused($orders, TRUE)) {
      $turn->answer(serialize(new SurveyAnswer(paused: $paused)));
      return;
    }
    $this->runner->rescue();
    $answer = $this->planner->survey($orders->request, $this->release->fingerprint());
    $turn->answer(serialize($answer));
    // The supervisor can only see into core's table.
    $jobs = $this->jobs->withItems();
    $unseen = array_filter($answer->plans, fn (array $plan): bool => !$plan['native'] && isset($jobs[$plan['job']]));
    $turn->count(array_map(fn (array $plan): \Closure => fn (): int => $this->queues->count($jobs[$plan['job']]), $unseen));
  }

  /**
   * Why no job may run now, or NULL.
   */
  private function whyPaused(Orders $orders, bool $mayHaveUpdates): ?string {
    return match (TRUE) {
      $orders->force => NULL,
      $this->readiness->inMaintenance() => Readiness::MAINTENANCE . ' --force overrides this.',
      $mayHaveUpdates && $this->readiness->hasPendingUpdates() => Readiness::UPDATES . ' --force overrides this.',
      default => NULL,
    };
  }

}
