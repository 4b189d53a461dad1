<?php

declare(strict_types=1);

namespace Drupal\drucron;

use Drucron\RunStatus;
use Drupal\Core\Cron as CoreCron;
use Drupal\drucron\Run\SomeWorkers;

/**
 * The cron service.
 *
 * Without a fitting extension it is core's, on the jobs that are on and due.
 */
final class Cron extends CoreCron {

  /**
   * Whether the extension can be used.
   */
  private Availability $availability;

  /**
   * Gives what runs the jobs.
   *
   * @phpstan-var \Closure(): \Drupal\drucron\Process\Dispatcher
   */
  private \Closure $runner;

  /**
   * Gives the jobs for core's loop.
   *
   * @phpstan-var (\Closure(): \Drupal\drucron\Run\DueJobs)|null
   */
  private ?\Closure $dueJobs;

  /**
   * Takes what core's constructor does not.
   */
  public function setRunner(Availability $availability, \Closure $runner, ?\Closure $dueJobs = NULL): void {
    $this->availability = $availability;
    $this->runner = $runner;
    $this->dueJobs = $dueJobs;
  }

  /**
   * {@inheritdoc}
   */
  public function run(): bool {
    if (!$this->availability->isContainerCurrent()) {
      $this->logger->warning('Cron did not run. @problem', ['@problem' => Availability::OUTDATED]);
      // So that the next run can at least use core's loop.
      // phpcs:ignore DrupalPractice.Objects.GlobalDrupal
      \Drupal::service('kernel')->invalidateContainer();
      return FALSE;
    }
    $this->availability->noteProblem($this->state);
    $problem = $this->availability->isOutdated() ? Availability::OUTDATED : $this->availability->extensionProblem();
    if ($problem !== NULL) {
      // A PHP that has no extension at all may be meant to have none.
      if (extension_loaded('drucron')) {
        $this->logger->warning("Cron runs through core's loop. @problem", ['@problem' => $problem]);
      }
      return !($this->dueJobs)()->arePaused() && parent::run();
    }
    ignore_user_abort(TRUE);
    return ($this->runner)()->cron() === RunStatus::Completed;
  }

  /**
   * {@inheritdoc}
   */
  protected function invokeCronHandlers(): void {
    ($this->dueJobs)()->runHooks();
  }

  /**
   * {@inheritdoc}
   */
  protected function processQueues(): void {
    $all = $this->queueManager;
    $this->queueManager = new SomeWorkers($all, ($this->dueJobs)()->takeQueues());
    try {
      parent::processQueues();
    }
    finally {
      $this->queueManager = $all;
    }
  }

}
