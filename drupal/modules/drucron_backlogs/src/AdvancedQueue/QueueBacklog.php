<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\AdvancedQueue;

use Drupal\advancedqueue\Entity\QueueInterface;
use Drupal\advancedqueue\Job;
use Drupal\advancedqueue\Plugin\AdvancedQueue\Backend\Database;
use Drupal\drucron\Backlog\Batch;
use Drupal\drucron_backlogs\ModuleBacklog;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * The jobs of one queue of Advanced Queue. A batch is one job.
 */
final class QueueBacklog extends ModuleBacklog {

  /**
   * The budget of a queue whose processing time has no limit.
   */
  private const UNLIMITED_BUDGET = 86400;

  public function __construct(ContainerInterface $services, public readonly QueueInterface $queue) {
    parent::__construct($services, "backlog:advancedqueue:{$queue->id()}", 'advancedqueue');
  }

  /**
   * {@inheritdoc}
   */
  public function count(): int {
    return $this->countJobs(Job::STATE_QUEUED);
  }

  /**
   * {@inheritdoc}
   */
  public function countFailed(): int {
    return $this->countJobs(Job::STATE_FAILURE);
  }

  /**
   * {@inheritdoc}
   */
  public function isParallel(): bool {
    return $this->queue->getBackendId() === 'database';
  }

  /**
   * {@inheritdoc}
   */
  public function defaults(): array {
    return [
      'enabled' => $this->queue->getProcessor() === QueueInterface::PROCESSOR_CRON,
      // The module allows no limit on the command line alone.
      'budget' => $this->queue->getProcessingTime() ?: (PHP_SAPI === 'cli' ? self::UNLIMITED_BUDGET : 90),
    ];
  }

  /**
   * {@inheritdoc}
   */
  protected function workBatch(Batch $batch, bool $isFirst): void {
    $backend = $this->queue->getBackend();
    // Of two claims at once, the slower can take a job that the other has done.
    $job = !$backend instanceof Database ? $backend->claimJob() : $this->holdings()->claimAlone($this->id, function () use ($backend, $batch): ?Job {
      $job = $backend->claimJob();
      if ($job !== NULL) {
        $this->holdings()->hold($this->id, $batch->owner, [$job->getId(), $job->getExpiresTime()]);
      }
      return $job;
    });
    if ($job === NULL) {
      return;
    }
    if ($this->services->get('advancedqueue.processor')->processJob($job, $this->queue)->getState() === Job::STATE_SUCCESS) {
      $batch->done = 1;
      return;
    }
    $batch->failed = 1;
    // Another process may claim it again within this second.
    $this->holdings()->release($this->id, $batch->owner);
  }

  /**
   * {@inheritdoc}
   */
  protected function free(array $items): void {
    [$id, $expires] = $items;
    $backend = $this->queue->getBackend();
    try {
      $job = $backend instanceof Database ? $backend->loadJob($id) : NULL;
    }
    catch (\InvalidArgumentException) {
      return;
    }
    $isLeft = $job?->getState() === Job::STATE_PROCESSING && (int) $job->getExpiresTime() === (int) $expires;
    // One that ends a second process waits out its lease, so that others run.
    if ($isLeft && $this->services->get('keyvalue.expirable')->get('drucron_backlogs.freed')->setWithExpireIfNotExists((string) $id, TRUE, 86400)) {
      $backend->releaseJob($id);
    }
  }

  /**
   * The jobs in a state that are available now, where that can be told.
   */
  private function countJobs(string $state): int {
    $backend = $this->queue->getBackend();
    if ($backend::class !== Database::class) {
      return (int) ($backend->countJobs()[$state] ?? 0);
    }
    // The backend's own count reads every job that was ever done.
    $sql = 'SELECT COUNT(*) FROM {advancedqueue} WHERE [queue_id] = :queue AND [state] = :state AND [available] <= :time';
    $time = $this->services->get('datetime.time')->getCurrentTime();
    $values = [':queue' => $this->queue->id(), ':state' => $state, ':time' => $time];
    return (int) $this->services->get('database')->query($sql, $values)->fetchField();
  }

}
