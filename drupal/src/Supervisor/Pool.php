<?php

declare(strict_types=1);

namespace Drupal\drucron\Supervisor;

use Drupal\drucron\Run\JobResult;
use Drupal\drucron\Schedule\Duration;

/**
 * Keeps a number of workers alive, and passes on what they say.
 */
final class Pool {

  /**
   * How long past a time limit a worker may go before it is killed.
   */
  private const GRACE = 3;

  private const BOOT_LIMIT = 300;
  private const LONGEST_BACKOFF = 30;

  /**
   * Why workers cannot work on this site at all.
   */
  public ?string $refusal = NULL;

  /**
   * The workers that have ended before they booted, since the last that did.
   */
  public int $failedStarts = 0;

  /**
   * The workers, by pid.
   *
   * @var array<int, \Drupal\drucron\Supervisor\WorkerProcess>
   */
  private array $workers = [];

  /**
   * The crashes since a job last ended in good order.
   */
  private int $crashes = 0;

  /**
   * Until when no worker is started.
   */
  private float $backoffUntil = 0;

  /**
   * Constructs the pool.
   *
   * @phpstan-param \Closure(): \Drupal\drucron\Supervisor\WorkerProcess $start
   */
  public function __construct(
    private readonly \Closure $start,
    private readonly int $size,
    private readonly PoolListenerInterface $listener,
  ) {}

  /**
   * Seconds on a clock that nobody can set.
   */
  public static function now(): float {
    return hrtime(TRUE) / 1e9;
  }

  /**
   * Starts the workers that are missing.
   */
  public function fill(): void {
    while (count($this->workers) < $this->size && self::now() >= $this->backoffUntil) {
      try {
        $worker = ($this->start)();
        $this->workers[$worker->pid] = $worker;
      }
      catch (\RuntimeException $e) {
        $this->failedStarts++;
        $this->backOff("No worker could be started: {$e->getMessage()}");
      }
    }
  }

  /**
   * The workers that can be given a task, the oldest first.
   *
   * @phpstan-return list<\Drupal\drucron\Supervisor\WorkerProcess>
   */
  public function idle(): array {
    return array_values(array_filter($this->workers, fn (WorkerProcess $worker): bool => $worker->isIdle()));
  }

  /**
   * Tells every worker to end after its hook or item.
   */
  public function dismissAll(): void {
    foreach ($this->workers as $worker) {
      $worker->dismiss();
    }
  }

  /**
   * Dismisses the workers, and waits for them unless the operator insists.
   */
  public function close(StopSignals $signals): void {
    $this->dismissAll();
    while ($this->workers) {
      if ($signals->count > 1) {
        // The first signal marks a run as stopping, so that no item is blamed.
        foreach ([WorkerProcess::SIGTERM, WorkerProcess::SIGKILL] as $signal) {
          array_map(fn (WorkerProcess $worker) => $worker->kill($signal), $this->workers);
          usleep(100000);
        }
      }
      $this->listen(0.1);
    }
  }

  /**
   * Waits for news for at most so long, and deals with it.
   */
  public function listen(float $seconds): void {
    $connected = array_filter($this->workers, fn (WorkerProcess $worker): bool => $worker->connected);
    $news = Channel::await(
      array_map(fn (WorkerProcess $worker): Channel => $worker->channel, $connected),
      count($connected) < count($this->workers) ? min($seconds, 0.02) : $seconds,
    );
    foreach ($this->workers as $pid => $worker) {
      // A process that a job has started can keep a dead worker's socket open.
      $ending = $worker->isIdle() ? NULL : $worker->ending();
      if (isset($news[$pid]) || $ending !== NULL) {
        $worker->connected = $worker->channel->fill();
        while ($message = $worker->channel->next()) {
          $this->hear($worker, $message);
        }
      }
      $ending === NULL ? $this->enforceLimits($worker) : $this->bury($worker, $ending);
    }
  }

  /**
   * Deals with one message.
   *
   * @phpstan-param array<string, mixed> $message
   */
  private function hear(WorkerProcess $worker, array $message): void {
    $worker->heard = self::now();
    $result = isset($message['result']) ? new JobResult(...$message['result']) : NULL;
    switch ($message['event']) {
      case 'ready':
        $worker->ready = TRUE;
        $this->failedStarts = 0;
        break;

      case 'refused':
        $this->refusal = $message['reason'];
        $worker->dismiss();
        break;

      case 'progress':
        // In a single run, a silent worker may be waiting out a suspension.
        $worker->timeLimit = $worker->task['resident'] ? $message['timeLimit'] : 0;
        $this->listener->progressed($worker, $result);
        break;

      case 'finished':
        [$worker->cause, $worker->timeLimit] = [$message['cause'], 0];
        break;

      case 'answer':
        [$task, $worker->task, $worker->timeLimit] = [$worker->task, NULL, 0];
        $this->crashes = $result === NULL ? $this->crashes : 0;
        if (isset($message['leaving']) && !$worker->leaving) {
          $this->listener->notice("Replacing worker $worker->pid: {$message['leaving']}.");
          $worker->dismiss();
        }
        $this->listener->answered($worker, $task, ['result' => $result] + $message);
    }
  }

  /**
   * Kills a worker that the extension could not interrupt, or that hangs.
   */
  private function enforceLimits(WorkerProcess $worker): void {
    $limit = $worker->ready ? $worker->timeLimit : self::BOOT_LIMIT;
    if ($limit > 0 && self::now() - $worker->heard > $limit + self::GRACE) {
      $worker->cause = 'It ignored its time limit of ' . Duration::format($limit) . '.';
      $worker->kill(WorkerProcess::SIGKILL);
    }
  }

  /**
   * Deals with the end of a worker.
   */
  private function bury(WorkerProcess $worker, string $ending): void {
    unset($this->workers[$worker->pid]);
    $error = trim("Worker $worker->pid $ending. $worker->cause");
    if ($worker->task !== NULL) {
      $job = $worker->task['job'] ?? NULL;
      $result = $job === NULL ? NULL : new JobResult($job, 'died', self::now() - $worker->since, error: $error);
      $this->listener->answered($worker, $worker->task, ['result' => $result, 'crashed' => TRUE]);
    }
    if (!$worker->leaving) {
      $this->failedStarts += (int) !$worker->ready;
      // A job that crashes is held back by itself, and must not slow the rest.
      isset($job) || $this->backOff($error);
    }
  }

  /**
   * Replaces the first loss at once, and waits longer after each further one.
   */
  private function backOff(string $why): void {
    // Workers that go down together count once.
    if (self::now() >= $this->backoffUntil) {
      $this->backoffUntil = self::now() + min(0.25 * 2 ** min($this->crashes++, 10), self::LONGEST_BACKOFF);
    }
    $this->listener->notice("$why The next starts in " . Duration::format($this->backoffUntil - self::now()) . '.');
  }

}
