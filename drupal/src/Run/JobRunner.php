<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\DatabaseException;
use Drucron\Hook;
use Drucron\LockMode;
use Drucron\QueueReport;
use Drucron\RunReport;
use Drucron\RunStatus;
use Drucron\StopReason;
use Drucron\Turn;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Job\JobOutcome;

/**
 * Runs jobs in this process, through the extension.
 *
 * Its methods throw a \RuntimeException if the database fails for longer than
 * retries cover.
 */
final class JobRunner {

  public function __construct(
    private readonly RunnerFactory $runners,
    private readonly HostFactory $hosts,
    private readonly Selection $selection,
    private readonly QueueBuilder $queues,
    private readonly JobContext $context,
    private readonly Reporter $reporter,
    private readonly Finish $finish,
    private readonly ConnectionKeeper $keeper,
    private readonly Tables $tables,
  ) {}

  /**
   * Carries out a request.
   *
   * @param \Drupal\drucron\Run\RunRequest $request
   *   What is asked for.
   * @param \Closure|null $show
   *   Gets a pid, how far its job is, and whether that has ended.
   * @param list<string> $first
   *   The ids of the jobs that go first.
   * @param list<string> $successor
   *   The command that does the rest if a job ends this process.
   */
  public function run(RunRequest $request, ?\Closure $show = NULL, array $first = [], array $successor = []): RunResult {
    if ($this->context->isOpen()) {
      return new RunResult(RunStatus::Locked);
    }
    return $this->context->around(function () use ($request, $show, $first, $successor): RunResult {
      $host = $this->hosts->create($request, $show);
      $runner = $this->runners->create($host, $request->scope);
      $host->jobs = $this->selection->due($request, FALSE);
      $hooks = array_values(array_map(self::hook(...), $host->jobs));
      $broken = [];
      // After the hooks, as core does.
      $queues = function () use ($request, $host, &$broken): array {
        return $this->buildQueues($request, $host, $broken);
      };
      $finish = $request->scope === Scope::Cron || $request->scope === Scope::Resident ? ($this->finish)(...) : NULL;
      $report = $this->withTables($host, fn (): RunReport => $runner->run($hooks, $queues, $finish, $request->timeLimit, $request->scope->lockMode(), $first, $successor));
      $this->close($request, $host, $report->queues, $report->heartbeatProblem);
      return RunResult::of($report)->plus($broken);
    });
  }

  /**
   * In a job process: gives a job its turn.
   */
  public function take(Turn $turn, RunRequest $request, Job $job): void {
    $this->context->around(function () use ($turn, $request, $job): void {
      $host = $this->hosts->create($turn->continues ? new RunRequest(force: TRUE, scope: $request->scope) : $request);
      $host->jobs = [$job->id => $job];
      $runner = $this->runners->create($host, $request->scope);
      try {
        $definition = $job->kind === JobKind::Queue ? $this->queues->build($job, $request->limits, TRUE) : self::hook($job);
      }
      catch (\Throwable $e) {
        $turn->skip($this->reporter->broken($job->id, $e));
        return;
      }
      // The supervisor of one run holds the lock for its job processes.
      $report = $runner->take($turn, $definition, $request->scope === Scope::Resident ? LockMode::Shared : LockMode::None);
      $this->close($request, $host, $report instanceof QueueReport ? [$report] : [], NULL);
    });
  }

  /**
   * Frees the locks and items of dead processes, and says how many there were.
   *
   * @param string|null $force
   *   The id of an owner to treat as dead although it is not.
   */
  public function rescue(?string $force = NULL): int {
    $host = $this->hosts->create(new RunRequest());
    return $this->withTables($host, fn (): int => $this->runners->create($host, Scope::Jobs)->rescue($force));
  }

  /**
   * A hook or a service method, for the extension.
   */
  private static function hook(Job $job): Hook {
    return new Hook($job->id, $job->callback, $job->options->timeLimit);
  }

  /**
   * Builds the queues that are due.
   *
   * @phpstan-param list<\Drupal\drucron\Run\JobResult> $broken
   *
   * @phpstan-return list<\Drucron\Queue>
   */
  private function buildQueues(RunRequest $request, RunHost $host, array &$broken): array {
    $this->keeper->mend();
    $queues = [];
    foreach ($this->keeper->persist(fn (): array => $this->selection->due($request, TRUE)) as $job) {
      $host->jobs[$job->id] = $job;
      try {
        // System's hook frees expired items, but may be off or run rarely.
        $queues[] = $this->queues->build($job, $request->limits, !isset($host->started['system_cron']));
      }
      catch (\Throwable $e) {
        $broken[] = new JobResult($job->id, JobOutcome::Failed, stop: StopReason::Error, error: $this->reporter->broken($job->id, $e));
      }
    }
    return $queues;
  }

  /**
   * Ends a run. A scheduled queue that was found empty has had its time.
   *
   * @phpstan-param array<\Drucron\QueueReport> $queues
   */
  private function close(RunRequest $request, RunHost $host, array $queues, ?string $heartbeatProblem): void {
    $this->reporter->closed($heartbeatProblem);
    foreach ($queues as $queue) {
      if ($queue->stopReason === StopReason::Drained && !isset($host->started[$queue->id])) {
        $this->keeper->persist(fn (): bool => $this->selection->claim($request, $host->jobs[$queue->id]));
      }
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

}
