<?php

declare(strict_types=1);

namespace Drupal\drucron\Triage;

use Drucron\Queue;
use Drucron\QueueReport;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\drucron\Database\Transactions;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Run\JobContext;
use Drupal\drucron\Run\QueueBuilder;
use Drupal\drucron\Run\RunnerFactory;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\Scope;
use Drupal\drucron\Status\FailedItems;

/**
 * Gives one item to its worker in this process, under the locks of any run.
 */
final class Trial {

  public function __construct(
    private readonly RunnerFactory $runners,
    private readonly QueueBuilder $queues,
    private readonly JobContext $context,
    private readonly ItemAccess $access,
    private readonly FailedItems $failedItems,
    private readonly TimeInterface $time,
    private readonly Connection $database,
  ) {}

  /**
   * Runs the item, with no time limit, as a debugger may hold it up.
   *
   * @phpstan-param \Closure(\Throwable): void $onThrow
   *   Gets what the worker throws.
   */
  public function run(Job $job, Item $item, bool $keep, \Closure $onThrow): QueueReport {
    return $this->context->around(function () use ($job, $item, $keep, $onThrow): QueueReport {
      $request = new RunRequest([$job->id], TRUE, Scope::Drain);
      $host = $this->runners->host($request);
      $host->jobs = [$job->id => $job];
      $usual = $this->queues->build($job, $request, FALSE);
      assert($usual instanceof Queue && $usual->prepare !== NULL);
      $watched = fn (\Closure $call): \Closure => function (mixed ...$arguments) use ($call, $onThrow): void {
        try {
          $call(...$arguments);
        }
        catch (\Throwable $e) {
          $onThrow($e);
          throw $e;
        }
      };
      $backend = new TrialBackend($item, $keep, $this->access->of($item->queue), $this->failedItems, $this->time);
      $atomic = fn (mixed $data) => Transactions::run($this->database, function () use ($usual, $data, $backend): void {
        ($usual->worker)($data);
        $backend->finish();
      });
      try {
        return $this->runners->create($host, $request->scope)->drain(new Queue(
          name: $usual->name,
          worker: $watched($job->options->atomic ? $atomic : $usual->worker),
          budget: INF,
          lease: $usual->lease,
          backend: $backend,
          native: FALSE,
          concurrency: $usual->concurrency,
          prepare: $watched($usual->prepare),
          byHand: TRUE,
        ));
      }
      finally {
        $backend->restore();
      }
    });
  }

}
