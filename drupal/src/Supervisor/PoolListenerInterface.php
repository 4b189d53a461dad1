<?php

declare(strict_types=1);

namespace Drupal\drucron\Supervisor;

use Drupal\drucron\Run\JobResult;

/**
 * Hears what the workers of a pool do.
 */
interface PoolListenerInterface {

  /**
   * A worker's job has started, or has got so far.
   */
  public function progressed(WorkerProcess $worker, JobResult $soFar): void;

  /**
   * A task has been dealt with, or its worker has died.
   *
   * @param \Drupal\drucron\Supervisor\WorkerProcess $worker
   *   The worker.
   * @param array<string, mixed> $task
   *   What it had been given.
   * @param array<string, mixed> $answer
   *   As Worker gives it, but with a JobResult for "result". After a death,
   *   "crashed" is TRUE.
   */
  public function answered(WorkerProcess $worker, array $task, array $answer): void;

  /**
   * Something has happened that an operator may want to read.
   */
  public function notice(string $text): void;

}
