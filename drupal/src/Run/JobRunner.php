<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\DatabaseException;
use Drucron\Hook;
use Drucron\LockMode;
use Drucron\RunReport;
use Drucron\RunStatus;
use Drucron\StopReason;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Session\AccountSwitcherInterface;
use Drupal\Core\Session\AnonymousUserSession;
use Drupal\Core\State\StateInterface;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\History\History;
use Drupal\drucron\History\Housekeeping;
use Drupal\drucron\History\JobLog;
use Drupal\drucron\History\Recorder;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Queue\QueueBuilder;
use Drupal\drucron\Schedule\Timetable;
use Drupal\workspaces\WorkspaceManagerInterface;

/**
 * Runs jobs through the extension, for every entry point.
 */
final class JobRunner {

  /**
   * In state: when and why a heartbeat last had no connection of its own.
   */
  public const HEARTBEAT_PROBLEM = 'drucron.heartbeat_problem';

  /**
   * Whether a run is under way in this process.
   */
  private bool $running = FALSE;

  public function __construct(
    private readonly RunnerFactory $runners,
    private readonly JobRepository $jobs,
    private readonly QueueBuilder $queues,
    private readonly ItemAccess $items,
    private readonly Timetable $timetable,
    private readonly ConnectionKeeper $keeper,
    private readonly Tables $tables,
    private readonly CronLog $log,
    private readonly JobLog $jobLog,
    private readonly History $history,
    private readonly Housekeeping $housekeeping,
    private readonly StateInterface $state,
    private readonly TimeInterface $time,
    private readonly AccountSwitcherInterface $accountSwitcher,
    private readonly ?WorkspaceManagerInterface $workspaces = NULL,
  ) {}

  /**
   * Runs jobs as the anonymous user, outside any workspace.
   *
   * @throws \RuntimeException
   *   If the database fails for longer than retries cover.
   */
  public function run(RunRequest $request): RunResult {
    if ($this->running) {
      return $this->ended($request, new RunResult(RunStatus::Locked));
    }
    $this->running = TRUE;
    $this->accountSwitcher->switchTo(new AnonymousUserSession());
    try {
      $run = fn (): RunResult => $this->ended($request, $request->delegate ? $this->delegate($request) : $this->execute($request));
      return $this->workspaces?->hasActiveWorkspace() ? $this->workspaces->executeOutsideWorkspace($run) : $run();
    }
    catch (DatabaseException $e) {
      $this->logIfPossible($e);
      throw $e;
    }
    finally {
      $this->running = FALSE;
      $this->jobLog->job = NULL;
      $this->accountSwitcher->switchBack();
    }
  }

  /**
   * Frees the locks and items of dead processes, and says how many there were.
   *
   * @param string|null $force
   *   The id of an owner to treat as dead although it is not.
   */
  public function rescue(?string $force = NULL): int {
    $host = $this->host(new RunRequest());
    return $this->withTables($host, fn (): int => $this->runners->create($host, FALSE)->rescue($force));
  }

  /**
   * The jobs that a request would run now, in order.
   *
   * @return array<string, \Drupal\drucron\Job\Job>
   *   By id.
   */
  public function due(RunRequest $request): array {
    return $this->select($request->with(whole: FALSE), $this->host($request), $this->jobs->all());
  }

  /**
   * Holds the run's lock while its jobs are run elsewhere.
   */
  private function delegate(RunRequest $request): RunResult {
    $this->keeper->prepare();
    $host = $this->host($request);
    $this->select($request, $host, $this->jobs->all());
    $status = RunStatus::Completed;
    $report = $this->withTables($host, function () use ($request, $host, &$status): RunReport {
      // Here, between the steps, this process holds no job to be blamed for.
      $between = function () use ($request, &$status): array {
        $status = ($request->delegate)();
        if ($request->setCronLast && $status === RunStatus::Completed) {
          $this->finish();
        }
        return [];
      };
      return $this->runners->create($host, FALSE)->run([], $between, lock: self::lockMode($request));
    });
    return new RunResult($report->status === RunStatus::Completed ? $status : $report->status, $report->seconds);
  }

  /**
   * Whom a request keeps out.
   */
  private static function lockMode(RunRequest $request): LockMode {
    return $request->whole ? LockMode::Exclusive : ($request->drain ? LockMode::None : LockMode::Shared);
  }

  /**
   * Hands the jobs to the extension.
   */
  private function execute(RunRequest $request): RunResult {
    $this->keeper->prepare();
    $host = $this->host($request);
    $hooks = array_map(
      fn (Job $job): Hook => new Hook($job->id, $job->callback, $job->options->timeLimit),
      $this->select($request, $host, $request->drain ? [] : $this->jobs->hooks()),
    );
    if ($request->scheduledOnly && !$hooks && !$this->select($request, $host, $this->jobs->queues())) {
      return new RunResult(RunStatus::Completed);
    }

    $broken = [];
    $queues = function () use ($request, $host, &$broken): array {
      return $this->buildQueues($request, $host, $broken);
    };
    $report = $this->withTables($host, fn (): RunReport => $this->runners->create($host, $request->waitOutSuspensions && !$request->drain)->run(
      $hooks,
      $queues,
      $request->setCronLast ? $this->finish(...) : NULL,
      $request->timeLimit,
      self::lockMode($request),
    ));

    $this->jobLog->job = NULL;
    $this->keeper->persist(function () use ($request, $host, $report): void {
      $this->log->hooksDone();
      $host->recorder->flush(TRUE);
      $this->passEmptyTurns($request, $host, $report);
      $this->noteHeartbeat($report);
    });
    $reports = array_column([...array_values($report->hooks), ...array_values($report->queues)], NULL, 'id');
    return new RunResult($report->status, $report->seconds, $reports, $broken, $host->jobs, $host->suspensions);
  }

  /**
   * The host for one run.
   */
  private function host(RunRequest $request): RunHost {
    return new RunHost($request, $this->time, $this->keeper, $this->timetable, $this->log, $this->items, new Recorder($this->history, $this->jobLog));
  }

  /**
   * The jobs that look due. Each is asked again once its lock is held.
   *
   * @phpstan-param array<string, \Drupal\drucron\Job\Job> $jobs
   *
   * @phpstan-return array<string, \Drupal\drucron\Job\Job>
   */
  private function select(RunRequest $request, RunHost $host, array $jobs): array {
    foreach ($request->whole ? $jobs : [] as $job) {
      if ($job->options->enabled && $job->scheduleProblem() !== NULL) {
        $this->log->brokenSchedule($job);
      }
    }
    $jobs = array_filter($jobs, $request->covers(...));
    $dueTimes = $request->force ? [] : $this->timetable->dueTimes(array_filter(array_map($request->scheduleOf(...), $jobs)));
    $now = $this->time->getCurrentTime();
    $host->jobs += $jobs;
    return array_filter($jobs, fn (Job $job): bool => ($dueTimes[$job->id] ?? $now) <= $now);
  }

  /**
   * Builds the due queues, after the hooks as core does.
   *
   * @phpstan-param array<string, string> $broken
   *
   * @phpstan-return list<\Drucron\Queue>
   */
  private function buildQueues(RunRequest $request, RunHost $host, array &$broken): array {
    $this->keeper->mend();
    $this->log->hooksDone();
    $queues = [];
    foreach ($this->keeper->persist(fn (): array => $this->select($request, $host, $this->jobs->queues())) as $job) {
      try {
        // System's hook frees expired items, but may be off or run rarely.
        $queue = $this->queues->build($job, $request, !isset($host->started['system_cron']));
        $queues[] = $request->beforeBatch ? $host->follow($queue, $request->beforeBatch, $queue->native && $this->runners->isNative()) : $queue;
      }
      catch (\Throwable $e) {
        $broken[$job->id] = $e::class . ': ' . $e->getMessage();
        $host->failed($job->id, $e);
        $host->recorder->failedElsewhere($job->id, 'failed', $broken[$job->id]);
      }
    }
    return $queues;
  }

  /**
   * The third step of a run.
   */
  private function finish(): void {
    $this->jobLog->job = NULL;
    $this->keeper->persist(fn () => $this->state->set('system.cron_last', $this->time->getRequestTime()));
    try {
      $this->housekeeping->runIfDue();
    }
    catch (\Exception $e) {
      $this->keeper->mend();
      $this->log->exception($e);
    }
  }

  /**
   * A scheduled queue that was found empty has had its turn.
   */
  private function passEmptyTurns(RunRequest $request, RunHost $host, RunReport $report): void {
    foreach ($report->queues as $queue) {
      $schedule = $request->scheduleOf($host->jobs[$queue->id]);
      if ($schedule !== NULL && $queue->stopReason === StopReason::Drained && !isset($host->started[$queue->id])) {
        $this->timetable->takeTurn($queue->id, $schedule);
      }
    }
  }

  /**
   * Tells of a heartbeat that could not connect, at most once an hour.
   */
  private function noteHeartbeat(RunReport $report): void {
    $now = $this->time->getCurrentTime();
    if ($report->heartbeatProblem !== NULL && abs($now - ($this->state->get(self::HEARTBEAT_PROBLEM)[0] ?? 0)) > 3600) {
      $this->state->set(self::HEARTBEAT_PROBLEM, [$now, $report->heartbeatProblem]);
      $this->log->heartbeatProblem($report->heartbeatProblem);
    }
  }

  /**
   * Calls the extension, and again if it lacked a table before any job ran.
   *
   * @template T
   *
   * @phpstan-param \Closure(): T $call
   *
   * @phpstan-return T
   */
  private function withTables(RunHost $host, \Closure $call): mixed {
    try {
      return $call();
    }
    catch (DatabaseException $e) {
      if ($e->getCode() !== DatabaseException::MISSING_TABLE || $host->started) {
        throw $e;
      }
      $this->tables->createMissing();
      return $call();
    }
  }

  /**
   * Logs the end of the cron service's run.
   */
  private function ended(RunRequest $request, RunResult $result): RunResult {
    if ($request->whole) {
      $this->keeper->persist(fn () => $this->log->runEnded($result->status));
    }
    return $result;
  }

  /**
   * Logs a database's failure, which the log may share.
   */
  private function logIfPossible(DatabaseException $error): void {
    try {
      $this->log->exception($error);
    }
    catch (\Exception) {
      // The caller gets the first error, which is the one that matters.
    }
  }

}
