<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\Backlog;
use Drucron\DatabaseException;
use Drucron\Hook;
use Drucron\HookReport;
use Drucron\LockMode;
use Drucron\Queue;
use Drucron\QueueReport;
use Drucron\RunReport;
use Drucron\RunStatus;
use Drucron\Turn;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\HeldItems;

/**
 * Runs jobs in this process, through the extension.
 *
 * Its methods throw a \RuntimeException if the database fails for longer than
 * retries cover.
 */
final class JobRunner {

  public function __construct(
    private readonly RunnerFactory $runners,
    private readonly Selection $selection,
    private readonly QueueBuilder $queues,
    private readonly JobContext $context,
    private readonly CronLog $log,
    private readonly ConnectionKeeper $keeper,
    private readonly Tables $tables,
  ) {}

  /**
   * Carries out a request.
   *
   * @phpstan-param list<string> $first
   *   The ids of the jobs that go first.
   * @phpstan-param (\Closure(): mixed)|null $check
   *   In a job process: is called after each job, and now and then in a queue.
   */
  public function run(RunRequest $request, ?ObserverInterface $observer = NULL, array $first = [], ?\Closure $check = NULL): RunResult {
    return $this->context->isOpen() ? new RunResult(RunStatus::Locked) : $this->context->around(function () use ($request, $observer, $first, $check): RunResult {
      $host = $this->runners->host($request, $observer);
      $host->check = $check;
      $runner = $this->runners->create($host, $request->scope, $request->force);
      $hooks = array_map(fn (Job $job): Hook => self::hook($job, $check !== NULL), $host->jobs = $this->selection->due($request, FALSE));
      // After the hooks, as core does.
      $queues = fn (): array => $this->buildQueues($request, $host);
      $finish = $request->scope === Scope::Cron || $request->scope === Scope::Resident ? $host->finish(...) : NULL;
      $report = $this->withTables($host, fn (): RunReport => $runner->run($hooks, $queues, $finish, $request->timeLimit, $request->scope->lockMode(), $first));
      $this->close();
      array_map($host->claimIfEmpty(...), $report->queues);
      if ($report->heartbeatProblem !== NULL) {
        $this->keeper->retrying(fn () => $this->log->heartbeatProblem($report->heartbeatProblem));
      }
      return RunResult::of($report);
    });
  }

  /**
   * In a job process: gives jobs their turns, for as long as there are any.
   *
   * @phpstan-param \Iterator<array{\Drupal\drucron\Job\Job, bool, bool}> $turns
   *   Each job, whether it was asked for by hand, and whether it has begun.
   */
  public function take(Turn $first, RunRequest $request, \Iterator $turns): void {
    if (!$turns->valid()) {
      return;
    }
    $this->context->around(function () use ($first, $request, $turns): void {
      $host = $this->runners->host($request);
      $define = function () use ($host, $request, $turns): Hook|Queue|Backlog {
        [$job, $byHand, $continues] = $turns->current();
        $host->request = $byHand || $continues ? new RunRequest(force: TRUE, scope: $request->scope) : $request;
        $host->jobs[$job->id] = $job;
        return $job->kind->hasItems() ? $this->queues->build($job, $request, TRUE) : self::hook($job, TRUE);
      };
      $next = function (HookReport|QueueReport $report) use ($host, $turns, $define): Hook|Queue|Backlog|null {
        $this->context->enter(NULL);
        if ($report instanceof QueueReport) {
          $host->claimIfEmpty($report);
        }
        $turns->next();
        return $turns->valid() ? $define() : NULL;
      };
      $runner = $this->runners->create($host, $request->scope, $request->force || $turns->current()[1]);
      // The supervisor of one run holds the lock for its job processes.
      $runner->take($first, $define(), $request->scope === Scope::Resident ? LockMode::Shared : LockMode::None, $next);
      $this->close();
    });
  }

  /**
   * Frees the locks and items of dead processes, and says how many there were.
   *
   * @param string|null $force
   *   The id of an owner to treat as dead although it is not.
   */
  public function rescue(?string $force = NULL): int {
    $host = $this->runners->host(new RunRequest());
    $rescued = $this->withTables($host, fn (): int => $this->runners->create($host, Scope::Jobs)->rescue($force));
    $this->keeper->retrying(HeldItems::free(...));
    return $rescued;
  }

  /**
   * Builds a hook. In a job process, its items are held until it has ended.
   */
  private static function hook(Job $job, bool $holdsItems): Hook {
    return new Hook($job->id, $holdsItems ? fn () => HeldItems::during($job) : $job->callback, $job->options->timeLimit);
  }

  /**
   * Builds the queues that are due.
   *
   * @phpstan-return array<\Drucron\Queue|\Drucron\Backlog>
   */
  private function buildQueues(RunRequest $request, RunHost $host): array {
    $this->keeper->reconnectIfLost();
    $host->jobs += $due = $this->keeper->retrying(fn (): array => $this->selection->due($request, TRUE));
    // System's hook frees expired items, but may be off or run rarely.
    return array_map(fn (Job $job): Queue|Backlog => $this->queues->build($job, $request, !isset($host->started['system_cron'])), $due);
  }

  /**
   * Ends a run.
   */
  private function close(): void {
    $this->context->enter(NULL);
    $this->keeper->retrying($this->log->hooksDone(...));
    $this->keeper->retrying($this->log->checkUser(...));
  }

  /**
   * Calls the extension, and again if it lacked a table before any job ran.
   *
   * @template T
   *
   * @phpstan-param \Closure(): T $call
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
