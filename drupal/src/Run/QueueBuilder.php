<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\Backlog;
use Drucron\BatchResult;
use Drucron\Queue;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\Queue\Memory;
use Drupal\Core\Queue\QueueFactory;
use Drupal\Core\Queue\QueueWorkerManagerInterface;
use Drupal\drucron\Backlog\Backlogs;
use Drupal\drucron\Backlog\Batch;
use Drupal\drucron\Job\Backoff;
use Drupal\drucron\Job\HookPace;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Queue\DatabaseQueue;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Queue\QueueAdapter;
use Drupal\drucron\Queue\RenewableAdapter;
use Drupal\drucron\Queue\Repeats;
use Drupal\drucron\Queue\StaleSnapshot;
use Drupal\drucron\Schedule\Rate;

/**
 * Turns a queue or a backlog into what the extension works.
 */
final class QueueBuilder {

  public function __construct(
    private readonly QueueFactory $queues,
    private readonly QueueWorkerManagerInterface $workers,
    private readonly Connection $database,
    private readonly TimeInterface $time,
    private readonly JobContext $context,
    private readonly StaleSnapshot $snapshot,
    private readonly ItemAccess $access,
    private readonly JobSettings $settings,
    private readonly HookPace $pace,
    private readonly Repeats $repeats,
  ) {}

  /**
   * Builds the queue of a job. Its worker waits for the first item.
   *
   * With $collectGarbage, the portable store frees expired items itself.
   */
  public function build(Job $job, RunRequest $request, bool $collectGarbage): Queue|Backlog {
    $limits = $request->limits;
    if ($job->backlog !== NULL) {
      return $this->buildBacklog($job, $limits, $this->pace->seconds($request->scope === Scope::Resident));
    }
    $name = Job::nameOf($job->id);
    try {
      $queue = $this->queues->get($name);
      $queue->createQueue();
      $items = $this->access->of($name);
      $transaction = $job->options->atomic ? $this->settings->atomicQueues()->transaction($name) : NULL;
    }
    catch (\Throwable $e) {
      // It fails in its own turn, like a worker that cannot be built.
      $nothing = new QueueAdapter(new Memory($name), $job->id, $this->time, $this->database, FALSE);
      return new Queue($name, $fail = fn () => throw $e, backend: $nothing, native: FALSE, prepare: $fail);
    }
    $native = $this->access->whyPortable($queue) === NULL;
    if ($native && $queue instanceof DatabaseQueue) {
      $queue->expectBatches($this->snapshot);
    }
    $lease = $limits->lease ?? $job->lease;
    $adapted = [$queue, $job->id, $this->time, $this->database, $collectGarbage];
    $built = new \stdClass();
    $worker = function (mixed $data) use ($built, $job, $transaction): void {
      $this->context->work($job->id, $built->worker, $data);
      if ($transaction !== NULL) {
        $this->settings->atomicQueues()->endItem($transaction);
      }
    };
    $isWatched = $request->scope === Scope::Resident && $job->schedule === NULL;

    return new Queue(
      name: $name,
      prepare: function () use ($built, $name, $job, $isWatched): void {
        $built->worker = $this->workers->createInstance($name);
        if ($isWatched) {
          $this->repeats->prepare($job);
        }
      },
      worker: $isWatched ? $this->repeats->watch($job, $worker) : $worker,
      budget: $limits->budget ?? $job->options->budget,
      lease: $lease,
      backend: $items === NULL ? new QueueAdapter(...$adapted) : new RenewableAdapter($items, $job->options->backoff === '' ? $lease : 1, ...$adapted),
      native: $native,
      itemLimit: $limits->items,
      timeLimit: $job->options->timeLimit,
      concurrency: $limits->concurrency ?? $job->options->concurrency,
      maxAttempts: $job->options->maxAttempts,
      commitEach: $job->options->commitEach,
      interval: Rate::interval($job->options->rate),
      backoff: Backoff::waits($job->options->backoff),
      unique: $job->options->unique,
      transaction: $transaction,
      followsAll: $this->followsAll($job),
    );
  }

  /**
   * Whether a job is a queue whose worker asks to stay behind the other queues.
   */
  public function followsAll(Job $job): bool {
    return $job->kind === JobKind::Queue && !empty($this->workers->getDefinition(Job::nameOf($job->id), FALSE)['cron']['follows_all']);
  }

  /**
   * Whether a job is a queue whose items are in core's table.
   */
  public function isInTable(Job $job): bool {
    try {
      return $job->kind === JobKind::Queue && $this->access->whyPortable($this->queues->get(Job::nameOf($job->id))) === NULL;
    }
    catch (\Throwable) {
      // Its turn will log what is wrong.
      return FALSE;
    }
  }

  /**
   * How many items of a queue or a backlog are ready.
   */
  public function count(Job $job): int {
    return $job->backlog?->count() ?? $this->access->countReady(Job::nameOf($job->id));
  }

  /**
   * Builds the backlog of a job.
   */
  private function buildBacklog(Job $job, QueueLimits $limits, int $pace): Backlog {
    return new Backlog(
      name: substr($job->id, strlen(Backlogs::PREFIX)),
      worker: function (int $limit, string $owner, Backlog $running) use ($job): BatchResult {
        $this->context->enter($job->id);
        $job->backlog->work($batch = new Batch($limit, $owner, $running));
        return new BatchResult($batch->done, $batch->failed, $batch->done + $batch->failed > 0 ? 0 : $job->backlog->count(), $batch->needsNewProcess, $batch->isBusy);
      },
      budget: $limits->budget ?? $job->options->budget,
      itemLimit: $limits->items,
      timeLimit: $job->options->timeLimit,
      concurrency: $job->options->concurrency,
      interval: Rate::interval($job->options->rate),
      maxAttempts: $job->options->maxAttempts,
      backoff: Backoff::waits($job->options->backoff),
      burst: Rate::burst($job->options->rate),
      pace: $pace,
      failuresBeforeRest: $job->backlog->failuresBeforeRest(),
      parallel: $job->backlog->isParallel(),
    );
  }

}
