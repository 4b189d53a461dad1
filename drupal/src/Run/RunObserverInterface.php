<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\HookReport;
use Drucron\QueueReport;
use Drupal\drucron\Job\Job;

/**
 * Follows a run as it goes.
 */
interface RunObserverInterface {

  /**
   * A job has its lock, is due, and starts.
   */
  public function started(Job $job): void;

  /**
   * Called between items, up to ten times a second. FALSE interrupts the run.
   */
  public function progress(QueueReport $report): bool;

  /**
   * A job that started has ended.
   */
  public function finished(HookReport|QueueReport $report): void;

}
