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
      if (!$this->suitsFirstProcess($request) || !Supervisor::split($this->launcher->command(), serialize($takeOver + $this->launcher->site()), $this->native->get())) {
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
   * A command's run: so many jobs at once, in job processes.
   *
   * @param \Drupal\drucron\Process\Orders $orders
   *   What to run. In a process that takes over, only what is left of it is.
   * @param int|\Closure $where
   *   The number of workers. Or this is the run's first job process, which then
   *   calls the closure to learn whether it is still fit for jobs.
   * @param \Drupal\drucron\Run\ObserverInterface|null $observer
   *   Who follows the run.
   */
  public function command(Orders $orders, int|\Closure $where, ?ObserverInterface $observer = NULL): RunResult {
    $request = $orders->request;
    $first = $this->unreached($request);
    $workers = is_int($where) ? $where : 1;
    $result = $this->logged($request, fn (): RunResult => is_int($where) || !$this->suitsFirstProcess($request)
      ? $this->inProcesses($orders, $workers, $observer, $first)
      : $this->runner->run($request, $observer, check: $where));
    if ($result->status === RunStatus::Locked && $request->scope === Scope::Cron) {
      $beside = new RunRequest($this->besideOtherRun(TRUE), timeLimit: $request->timeLimit);
      $jobs = $this->inProcesses(new Orders($beside, $orders->force), $workers, $observer, $first)->jobs;
      $hasRun = fn (HookReport|QueueReport $job): bool => $job->outcome !== Outcome::NotReached;
      return new RunResult(RunStatus::Locked, array_filter($jobs, $hasRun));
    }
    $hasEnded = !$result->handedOver && in_array($result->status, [RunStatus::Completed, RunStatus::TimeLimit], TRUE);
    if ($request->timeLimit > 0 && $hasEnded) {
      $waiting = [...($request->jobs === NULL ? [] : array_diff($first, $request->jobs)), ...$result->owed];
      if ($waiting !== $first) {
        $this->state->set(self::UNREACHED, $waiting);
      }
    }
    return $result;
  }

  /**
   * Whether one job process can choose its turns itself, and keep a ledger.
   *
   * A command needs a process beside it. And a job that goes first may be a
   * suspect, which needs a fresh one.
   */
  public function suitsFirstProcess(RunRequest $request): bool {
    return $request->scope === Scope::Cron && !$this->unreached($request) && !$this->selection->hasDueCommand($request);
  }

  /**
   * The jobs that go first, as the last run with a time limit left them out.
   *
   * @phpstan-return list<string>
   */
  private function unreached(RunRequest $request): array {
    return $request->timeLimit > 0 ? array_values((array) $this->state->get(self::UNREACHED, [])) : [];
  }

  /**
   * Runs jobs in job processes, or here where there can be none.
   *
   * @phpstan-param list<string> $first
   */
  private function inProcesses(Orders $orders, int $workers, ?ObserverInterface $observer, array $first): RunResult {
    try {
      if ($this->launcher->canStart()) {
        return ($this->processes)()->run($orders, $workers, $observer, $first);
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
