<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drucron\DatabaseException;
use Drucron\HookReport;
use Drucron\Outcome;
use Drucron\QueueReport;
use Drucron\RunStatus;
use Drucron\StartException;
use Drucron\Supervisor;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\Component\Utility\Environment;
use Drupal\Core\State\StateInterface;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Database\NativeConnection;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Run\CronLog;
use Drupal\drucron\Run\JobContext;
use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\ObserverInterface;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\RunResult;
use Drupal\drucron\Run\Scope;
use Drupal\drucron\Run\Selection;
use Drupal\drucron\Thresholds;
use Symfony\Component\DependencyInjection\Attribute\AutowireServiceClosure;

/**
 * Decides where a run's jobs go, and what is done when cron is locked.
 */
final class Dispatcher {

  /**
   * In state: the jobs that the last run with a time limit did not reach.
   */
  public const UNREACHED = 'drucron.unreached';

  /**
   * Constructs the dispatcher.
   *
   * @phpstan-param \Closure(): \Drupal\drucron\Process\ProcessRunner $processes
   */
  public function __construct(
    private readonly JobRunner $runner,
    #[AutowireServiceClosure(ProcessRunner::class)]
    private readonly \Closure $processes,
    private readonly Launcher $launcher,
    private readonly Selection $selection,
    private readonly JobContext $context,
    private readonly CronLog $log,
    private readonly StateInterface $state,
    private readonly ConnectionKeeper $keeper,
    private readonly NativeConnection $native,
    private readonly Tables $tables,
    private readonly Thresholds $thresholds,
    private readonly TimeInterface $time,
  ) {}

  /**
   * The cron service's run: supervised as a console's command, and else here.
   */
  public function cron(): RunStatus {
    $request = new RunRequest(scope: Scope::Cron);
    if ($this->launcher->canStart() && $this->launcher->isCronCommand() && !$this->context->isOpen()) {
      $orders = new Orders($request, TRUE);
      $takeOver = ['orders' => serialize($orders), 'requestTime' => $this->time->getRequestMicroTime()];
      if ($this->selection->hasDueCommand($request) || !Supervisor::split($this->launcher->command(), serialize($takeOver + $this->launcher->site()), $this->native->get())) {
        return $this->command($orders, 1)->status;
      }
    }
    Environment::setTimeLimit(240);
    $status = $this->logged($request, fn (): RunResult => $this->runner->run($request))->status;
    if ($status === RunStatus::Locked && !$this->context->isOpen() && $jobs = $this->besideOtherRun(FALSE)) {
      $this->runner->run(new RunRequest($jobs));
    }
    return $status;
  }

  /**
   * Has job processes do what a cron command's first process has left.
   */
  public function takeOver(Orders $orders): RunResult {
    return $this->logged($orders->request, fn (): RunResult => ($this->processes)()->run($orders, 1));
  }

  /**
   * A command's run: so many jobs at once, in job processes.
   *
   * With 0 workers this is a job process, and runs all but commands itself.
   */
  public function command(Orders $orders, int $workers, ?ObserverInterface $observer = NULL): RunResult {
    $request = $orders->request;
    $first = $request->timeLimit > 0 ? array_values((array) $this->state->get(self::UNREACHED, [])) : [];
    $result = $this->logged($request, fn (): RunResult => $this->inProcesses($orders, $workers, $observer, $first));
    if ($result->status === RunStatus::Locked && $request->scope === Scope::Cron) {
      $beside = new RunRequest($this->besideOtherRun(TRUE), timeLimit: $request->timeLimit);
      $jobs = $this->inProcesses(new Orders($beside, $orders->force), $workers, $observer, $first)->jobs;
      return new RunResult(RunStatus::Locked, array_filter($jobs, fn (HookReport|QueueReport $job): bool => $job->outcome !== Outcome::NotReached));
    }
    if ($request->timeLimit > 0 && in_array($result->status, [RunStatus::Completed, RunStatus::TimeLimit], TRUE)) {
      $waiting = [...($request->jobs === NULL ? [] : array_diff($first, $request->jobs)), ...$result->owed];
      if ($waiting !== $first) {
        $this->state->set(self::UNREACHED, $waiting);
      }
    }
    return $result;
  }

  /**
   * Runs jobs in job processes, or here where there can be none.
   *
   * @phpstan-param list<string> $first
   */
  private function inProcesses(Orders $orders, int $workers, ?ObserverInterface $observer, array $first): RunResult {
    try {
      if ($this->launcher->canStart() && ($workers > 0 || $this->selection->hasDueCommand($orders->request))) {
        return ($this->processes)()->run($orders, max($workers, 1), $observer, $first);
      }
    }
    catch (StartException $e) {
      $this->log->noJobProcesses($e->getMessage());
    }
    return $this->runner->run($orders->request, $observer, $first);
  }

  /**
   * The jobs that must not wait for the run that has the lock.
   *
   * Those with a schedule never do. A command also works the queues. It leaves
   * the other hooks to that run unless it is slow, since several hosts may have
   * been triggered at the same time.
   *
   * @phpstan-return list<string>
   */
  private function besideOtherRun(bool $isCommand): array {
    $isSlow = fn (\stdClass $owner): bool => $owner->cron_lock && $owner->clock - $owner->started >= $this->thresholds->seconds('slow_after') * 1e3;
    $all = $isCommand && array_filter($this->tables->owners(), $isSlow);
    $mustNotWait = fn (Job $job): bool => $all || $job->schedule !== NULL || ($isCommand && $job->kind->hasItems());
    return array_column(array_filter($this->selection->due(new RunRequest()), $mustNotWait), 'id');
  }

  /**
   * Logs the end of a whole cron run, as core does.
   *
   * @phpstan-param \Closure(): \Drupal\drucron\Run\RunResult $run
   */
  private function logged(RunRequest $request, \Closure $run): RunResult {
    try {
      $result = $run();
    }
    catch (DatabaseException $e) {
      try {
        $this->log->exception($e);
      }
      catch (\Exception) {
        // The log may be in the same database, and the first error matters.
      }
      throw $e;
    }
    if ($request->scope === Scope::Cron && !$result->handedOver) {
      $this->keeper->retrying(function () use ($request, $result): void {
        array_map($this->log->brokenSchedule(...), $this->selection->broken($request));
        $this->log->runEnded($result->status);
      });
    }
    return $result;
  }

}
