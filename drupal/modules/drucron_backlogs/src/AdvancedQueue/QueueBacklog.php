<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\AdvancedQueue;

use Drupal\advancedqueue\Entity\QueueInterface;
use Drupal\advancedqueue\Job;
use Drupal\advancedqueue\Plugin\AdvancedQueue\Backend\Database;
use Drupal\Core\Url;
use Drupal\drucron\Backlog\Batch;
use Drupal\drucron_backlogs\ModuleBacklog;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * The jobs of one queue of Advanced Queue. A batch is one job.
 */
final class QueueBacklog extends ModuleBacklog {

  public const PREFIX = 'backlog:advancedqueue:';

  /**
   * The budget of a queue whose processing time has no limit.
   */
  private const UNLIMITED_BUDGET = 86400;

  public function __construct(ContainerInterface $services, public readonly QueueInterface $queue) {
    parent::__construct($services, self::PREFIX . $queue->id(), 'advancedqueue');
  }

  /**
   * {@inheritdoc}
   */
  public function label(): string {
    return "Advanced Queue: {$this->queue->label()}";
  }

  /**
   * {@inheritdoc}
   */
  public function url(): Url {
    $list = 'view.advancedqueue_jobs.page_1';
    $isListed = $this->queue->getBackendId() === 'database' && count($this->services->get('router.route_provider')->getRoutesByNames([$list])) > 0;
    return $isListed ? Url::fromRoute($list, ['arg_0' => $this->queue->id()]) : $this->queue->toUrl('collection');
  }

  /**
   * {@inheritdoc}
   */
  public function lastError(): ?string {
    $sql = 'SELECT [message] FROM {advancedqueue} WHERE [queue_id] = :queue AND [state] = :state ORDER BY [available] DESC';
    $values = [':queue' => $this->queue->id(), ':state' => Job::STATE_FAILURE];
    return $this->queue->getBackend() instanceof Backend ? ($this->services->get('database')->queryRange($sql, 0, 1, $values)->fetchField() ?: NULL) : NULL;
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
   * A cron run tries every job, and those of a queue may call many services.
   */
  public function failuresBeforeRest(): int {
    return 0;
  }

  /**
   * {@inheritdoc}
   */
  public function findItems(array $ids): array {
    if ($this->queue->getBackend() instanceof Backend) {
      $sql = 'SELECT [job_id] FROM {advancedqueue} WHERE [job_id] IN (:ids[]) AND [state] IN (:states[])';
      $values = [':ids[]' => array_map(intval(...), $ids), ':states[]' => [Job::STATE_QUEUED, Job::STATE_PROCESSING]];
      $ids = $this->services->get('database')->query($sql, $values)->fetchCol();
    }
    elseif ($this->count() === 0) {
      return [];
    }
    return array_fill_keys($ids, NULL);
  }

  /**
   * {@inheritdoc}
   */
  public function retryItems(array $ids): void {
    if ($this->queue->getBackend() instanceof Backend) {
      $this->services->get('database')->update('advancedqueue')->fields(['available' => $this->services->get('datetime.time')->getCurrentTime()])
        ->condition('job_id', $ids, 'IN')->condition('state', Job::STATE_QUEUED)->execute();
    }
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
    // A backend cannot leave jobs out, so one that has to wait is put back.
    for ($putBack = []; ($job = $this->claim($batch->owner)) && !$batch->take($id = $job->getId()); $putBack[$id] = TRUE) {
      $waiting ??= $batch->waiting();
      $this->putBack($job, $waiting[$id] ?? 0);
      $this->holdings()->release($this->id, $batch->owner);
      if (isset($putBack[$id]) || !isset($waiting[$id])) {
        return;
      }
    }
    if ($job === NULL) {
      return;
    }
    $result = $this->services->get('advancedqueue.processor')->processJob($job, $this->queue);
    if ($job->getState() === Job::STATE_SUCCESS) {
      $batch->done = 1;
      return;
    }
    $job->getState() === Job::STATE_QUEUED ? $batch->fail($job->getId(), (string) $result->getMessage() ?: 'The job has failed') : $batch->failed++;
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
    if ($job?->getState() === Job::STATE_PROCESSING && (int) $job->getExpiresTime() === (int) $expires) {
      $backend->releaseJob($id);
    }
  }

  /**
   * Claims the next job, and writes that down.
   */
  private function claim(string $owner): ?Job {
    $backend = $this->queue->getBackend();
    // Of two claims at once, the slower can take a job that the other has done.
    return !$backend instanceof Database ? $backend->claimJob() : $this->holdings()->claimAlone($this->id, function () use ($backend, $owner): ?Job {
      $job = $backend->claimJob();
      if ($job !== NULL) {
        $this->holdings()->hold($this->id, $owner, [$job->getId(), $job->getExpiresTime()]);
      }
      return $job;
    });
  }

  /**
   * Gives a job back for so many seconds, without using up one of its retries.
   */
  private function putBack(Job $job, int $seconds): void {
    $backend = $this->queue->getBackend();
    // Released, it keeps its place.
    $seconds === 0 && $backend instanceof Database
      ? $backend->releaseJob($job->getId())
      : $backend->retryJob($job->setState(Job::STATE_FAILURE)->setNumRetries($job->getNumRetries() - 1), $seconds);
  }

  /**
   * The jobs in a state that are available now, where that can be told.
   */
  private function countJobs(string $state): int {
    $backend = $this->queue->getBackend();
    if (!$backend instanceof Backend) {
      return (int) ($backend->countJobs()[$state] ?? 0);
    }
    // The backend's own count reads every job that was ever done.
    $sql = 'SELECT COUNT(*) FROM {advancedqueue} WHERE [queue_id] = :queue AND [state] = :state AND [available] <= :time';
    $time = $this->services->get('datetime.time')->getCurrentTime();
    $values = [':queue' => $this->queue->id(), ':state' => $state, ':time' => $time];
    return (int) $this->services->get('database')->query($sql, $values)->fetchField();
  }

}
