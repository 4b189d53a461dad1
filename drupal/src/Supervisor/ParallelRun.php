<?php

declare(strict_types=1);

namespace Drupal\drucron\Supervisor;

use Drucron\RunStatus;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Run\JobResult;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\RunSummary;

/**
 * One run, with its jobs side by side in worker processes.
 */
final class ParallelRun implements PoolListenerInterface {

  /**
   * Under a time limit, how long one queue keeps a worker from the others.
   */
  private const TURN = 1;

  /**
   * What has come of it so far.
   */
  private RunSummary $summary;

  /**
   * The ids of the jobs that wait for a worker, in order.
   *
   * @var list<string>
   */
  private array $waiting;

  /**
   * How many workers have each job.
   *
   * @var array<string, int>
   */
  private array $running = [];

  /**
   * The working time that each queue which has started has left.
   *
   * @var array<string, float>
   */
  private array $left = [];

  /**
   * When each queue was last handed to a worker.
   *
   * @var array<string, float>
   */
  private array $visited = [];

  /**
   * When the last hook ended.
   */
  private float $hooksEnded = 0;

  /**
   * The last thing that went wrong with a worker.
   */
  private string $trouble = '';

  /**
   * Constructs the run.
   *
   * @param array<string, \Drupal\drucron\Job\Job> $jobs
   *   The jobs that are due.
   * @param \Drupal\drucron\Run\RunRequest $request
   *   What is asked for.
   * @param \Closure(int, \Drupal\drucron\Run\JobResult, bool): void $show
   *   Gets a worker's pid, how far its job is, and whether that has ended.
   */
  public function __construct(
    private readonly array $jobs,
    private readonly RunRequest $request,
    private readonly \Closure $show,
  ) {
    $this->summary = new RunSummary();
    $this->waiting = array_column($jobs, 'id');
  }

  /**
   * Runs the jobs.
   *
   * @phpstan-param \Closure(): \Drupal\drucron\Supervisor\WorkerProcess $start
   */
  public function run(\Closure $start, int $workers): RunSummary {
    $deadline = $this->request->timeLimit > 0 ? Pool::now() + $this->request->timeLimit : INF;
    $useful = array_sum(array_map(fn (Job $job): int => $job->options->concurrency, $this->jobs));
    $pool = new Pool($start, min($workers, $useful), $this);
    StopSignals::during(function (StopSignals $signals) use ($pool, $deadline): void {
      try {
        while (($this->waiting || array_filter($this->running)) && $this->summary->status === RunStatus::Completed) {
          $this->step($pool, $deadline);
          $this->summary->status = $signals->count > 0 ? RunStatus::Interrupted : $this->summary->status;
        }
        // At the time limit, queues stop by themselves.
        while ($this->summary->status === RunStatus::TimeLimit && array_filter($this->running) && $signals->count === 0) {
          $pool->listen(0.1);
        }
      }
      finally {
        $pool->close($signals);
      }
    });
    return $this->summary;
  }

  /**
   * {@inheritdoc}
   */
  public function progressed(WorkerProcess $worker, JobResult $soFar): void {
    $job = $this->jobs[$soFar->job];
    ($this->show)($worker->pid, $soFar, FALSE);
    if ($job->kind === JobKind::Queue) {
      $this->left[$job->id] ??= $job->options->budget;
      // It has been at work for a while, so there is enough to share.
      if ($soFar->moved() > 0 && !isset($this->summary->results[$job->id]) && $this->running[$job->id] === 1 && !in_array($job->id, $this->waiting, TRUE)) {
        array_push($this->waiting, ...array_fill(0, $job->options->concurrency - 1, $job->id));
      }
    }
  }

  /**
   * {@inheritdoc}
   */
  public function answered(WorkerProcess $worker, array $task, array $answer): void {
    $job = $this->jobs[$task['job']];
    $sharers = $this->running[$job->id]--;
    $result = $answer['result'];
    $signalled = in_array($worker->signal, [WorkerProcess::SIGINT, WorkerProcess::SIGTERM], TRUE);
    if (isset($answer['paused']) || $signalled || ($answer['status'] ?? '') === RunStatus::Locked->value) {
      $this->summary->status = isset($answer['status']) ? RunStatus::Locked : RunStatus::Interrupted;
    }
    if ($result === NULL) {
      array_unshift($this->waiting, $job->id);
      return;
    }
    ($this->show)($worker->pid, $result, TRUE);
    $this->summary->add($result);
    if ($job->kind === JobKind::Queue) {
      $this->queueAnswered($job->id, $result, $sharers);
    }
    else {
      $this->hooksEnded = Pool::now();
    }
    $this->revisitAfterHooks();
  }

  /**
   * {@inheritdoc}
   */
  public function notice(string $text): void {
    $this->trouble = $text;
  }

  /**
   * Hands out what waits, and listens.
   */
  private function step(Pool $pool, float $deadline): void {
    if ($pool->refusal !== NULL || $pool->failedStarts >= 3 && !array_filter($this->running) && !$pool->idle()) {
      throw new \RuntimeException($pool->refusal ?? "Workers do not start. $this->trouble");
    }
    // However long the workers take to boot, every run gets somewhere.
    if ($this->running && Pool::now() >= $deadline) {
      $this->summary->status = RunStatus::TimeLimit;
      return;
    }
    if ($this->waiting) {
      $pool->fill();
    }
    foreach (array_slice($pool->idle(), 0, count($this->waiting)) as $worker) {
      $worker->assign($this->task(array_shift($this->waiting), max($deadline - Pool::now(), 0.1)));
    }
    $pool->listen(0.1);
  }

  /**
   * The task for a worker that takes a job now.
   *
   * @phpstan-return array<string, mixed>
   */
  private function task(string $id, float $timeLeft): array {
    $this->running[$id] = ($this->running[$id] ?? 0) + 1;
    $this->visited[$id] = Pool::now();
    $turn = is_finite($timeLeft) && $this->waiting ? min(self::TURN, $timeLeft / (count($this->waiting) + 1)) : INF;
    return [
      'do' => 'job',
      'job' => $id,
      'resident' => FALSE,
      // A scheduled queue that has started has used up its turn.
      'force' => $this->request->force || isset($this->left[$id]),
      'timeLimit' => is_finite($timeLeft) ? $timeLeft : 0,
      'budget' => max(min($this->left[$id] ?? $this->jobs[$id]->options->budget, $turn), 0.05),
    ];
  }

  /**
   * Lets a queue that has items and time left wait for another turn.
   */
  private function queueAnswered(string $id, JobResult $result, int $sharers): void {
    if (isset($this->left[$id])) {
      $this->left[$id] -= $result->seconds / $sharers;
    }
    $hasMore = in_array($result->stop, ['budget', 'interrupted'], TRUE);
    if ($hasMore && ($this->left[$id] ?? 0) > 0.05) {
      $this->waiting[] = $id;
      return;
    }
    $this->waiting = array_values(array_diff($this->waiting, [$id]));
    if ($result->stop !== 'drained') {
      $this->visited[$id] = INF;
    }
  }

  /**
   * Hooks add items, which core works in the same run.
   */
  private function revisitAfterHooks(): void {
    $busy = [...$this->waiting, ...array_keys(array_filter($this->running))];
    if (array_filter($busy, fn (string|int $id): bool => $this->jobs[$id]->kind !== JobKind::Queue)) {
      return;
    }
    foreach ($this->visited as $id => $time) {
      if ($this->jobs[$id]->kind === JobKind::Queue && $time < $this->hooksEnded && !in_array($id, $busy, TRUE)) {
        $this->waiting[] = $id;
      }
    }
  }

}
