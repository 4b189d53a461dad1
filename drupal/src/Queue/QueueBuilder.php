<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drucron\Queue;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\Queue\QueueFactory;
use Drupal\Core\Queue\QueueInterface;
use Drupal\Core\Queue\QueueWorkerManagerInterface;
use Drupal\drucron\Database\NativeConnection;
use Drupal\drucron\History\JobLog;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Run\RunRequest;

/**
 * Turns a queue job into what the extension works.
 */
final class QueueBuilder {

  /**
   * What all native queues share.
   */
  private ?StaleSnapshot $snapshot = NULL;

  public function __construct(
    private readonly QueueFactory $queues,
    private readonly QueueWorkerManagerInterface $workers,
    private readonly Connection $database,
    private readonly TimeInterface $time,
    private readonly JobLog $log,
    private readonly NativeConnection $native,
    private readonly ItemAccess $access,
    private readonly FailedItems $failedItems,
  ) {}

  /**
   * Builds the queue and its worker, either of which may throw.
   *
   * @param \Drupal\drucron\Job\Job $job
   *   A queue job.
   * @param \Drupal\drucron\Run\RunRequest $request
   *   The run that it is for.
   * @param bool $collectGarbage
   *   Whether the portable store has to free expired items itself.
   */
  public function build(Job $job, RunRequest $request, bool $collectGarbage): Queue {
    $name = (string) $job->queueName();
    $queue = $this->queues->get($name);
    $queue->createQueue();
    $worker = $this->workers->createInstance($name);
    $native = $this->whyPortable($queue) === NULL;
    if ($native && $queue instanceof DatabaseQueue) {
      $queue->expectBatches($this->snapshot ??= new StaleSnapshot($this->database, $this->native, $this->time));
    }
    $log = $this->log;
    $id = $job->id;
    $lease = $request->lease ?? $job->lease;
    $items = $this->access->of($name);
    $adapted = [$queue, $id, $this->time, $this->failedItems, $collectGarbage];

    return new Queue(
      name: $name,
      worker: static function (mixed $data) use ($worker, $log, $id): void {
        // Queues take turns, so this is the only sure sign of whose turn it is.
        $log->job = $id;
        $worker->processItem($data);
      },
      budget: $request->budget ?? $job->options->budget,
      lease: $lease,
      backend: $items === NULL ? new QueueAdapter(...$adapted) : new RenewableAdapter($items, $lease, ...$adapted),
      native: $native,
      itemLimit: $request->itemLimit,
      timeLimit: $job->options->timeLimit,
      concurrency: $job->options->concurrency,
      maxAttempts: $job->options->maxAttempts,
      commitEach: $job->options->commitEach,
    );
  }

  /**
   * Why the queue object rules out the native store, or NULL.
   */
  public function whyPortable(QueueInterface $queue): ?string {
    return match (TRUE) {
      !$queue instanceof DatabaseQueue => 'The queue is a ' . $queue::class . '.',
      !$queue->isOn($this->database) => "The queue is not on the site's default database connection.",
      default => NULL,
    };
  }

}
