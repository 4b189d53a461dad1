<?php

declare(strict_types=1);

namespace Drupal\drucron_monitoring;

/**
 * A monitoring service, which has at most one job's transaction open.
 */
interface MonitorInterface {

  /**
   * Whether the site has it.
   */
  public function isPresent(): bool;

  /**
   * Drops the transaction that the process was started with, unreported.
   */
  public function forgetProcess(): void;

  /**
   * Opens the transaction of a job that started so many seconds ago.
   */
  public function begin(string $job, float $age): void;

  /**
   * Reports it.
   */
  public function end(?string $error): void;

}
