<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\Runner;
use Drucron\Settings;
use Drupal\Core\Queue\DelayedRequeueException;
use Drupal\Core\Queue\RequeueException;
use Drupal\Core\Queue\SuspendQueueException;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Database\DrupalDatabase;
use Drupal\drucron\Database\NativeConnection;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\PermanentFailureException;
use Drupal\drucron\Thresholds;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Sets up the extension's runner for this site.
 */
final class RunnerFactory {

  /**
   * The seconds that a call may stay blocked past its time limit.
   */
  private const GRACE = 2;

  /**
   * Constructs the factory.
   *
   * @phpstan-param array<string, mixed> $queueConfig
   */
  public function __construct(
    private readonly ContainerInterface $services,
    private readonly NativeConnection $native,
    private readonly ConnectionKeeper $keeper,
    private readonly Thresholds $thresholds,
    private readonly bool $lockIsSemaphore,
    private readonly array $queueConfig,
  ) {}

  /**
   * The host of one run.
   */
  public function host(RunRequest $request, ?ObserverInterface $observer = NULL): RunHost {
    return new RunHost($this->services, $request, $observer, $this->lockIsSemaphore ? NULL : new SiteLocks($this->services->get('lock')));
  }

  /**
   * A runner with the site's connection, thresholds and lock.
   */
  public function create(RunHost $host, Scope $scope, bool $force = FALSE): Runner {
    $this->keeper->prepare($host->lockId());
    $settings = new Settings(
      lockTimeout: $this->thresholds->seconds('lock_timeout'),
      deadAfter: $this->thresholds->seconds('dead_after'),
      slowAfter: $this->thresholds->seconds('slow_after'),
      maxDeaths: $this->thresholds->count('max_deaths'),
      promptAttempts: $this->thresholds->count('prompt_attempts'),
      backoffStart: $this->thresholds->seconds('backoff_start'),
      backoffMax: $this->thresholds->seconds('backoff_max'),
      requeueTries: $this->thresholds->count('requeue_tries'),
      suspendMaxWait: $scope !== Scope::Drain ? max((float) ($this->queueConfig['suspendMaximumWait'] ?? 30), 0) : 0,
      suspendDeadline: $this->thresholds->seconds('suspend_deadline'),
      requeueException: RequeueException::class,
      delayException: DelayedRequeueException::class,
      suspendException: SuspendQueueException::class,
      permanentException: PermanentFailureException::class,
      site: $this->native->site(),
      grace: self::GRACE,
      ignoreSuspensions: $force,
      historyCount: $this->thresholds->count('history_count'),
    );
    return new Runner(
      $this->native->get() ?? new DrupalDatabase($this->services->get('database'), $this->services->get(Tables::class), $this->keeper),
      $settings,
      $host,
      $host->locks,
    );
  }

}
