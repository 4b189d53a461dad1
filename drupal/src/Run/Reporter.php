<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\Death;
use Drucron\HookReport;
use Drucron\Host;
use Drucron\QueueReport;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Event\Events;
use Drupal\drucron\Event\ItemFailedEvent;
use Drupal\drucron\Event\ItemSetAsideEvent;
use Drupal\drucron\Event\JobEndedEvent;
use Drupal\drucron\Event\JobStartedEvent;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Queue\HeldItems;

/**
 * Passes on what the extension tells of jobs, to the log and to listeners.
 */
abstract class Reporter extends Host {

  /**
   * The jobs of the run, by id.
   *
   * @var array<string, \Drupal\drucron\Job\Job>
   */
  public array $jobs = [];

  /**
   * The job and the item that were last set aside.
   *
   * @var list<string>
   */
  protected array $lastSetAside = [];

  public function __construct(
    protected readonly ConnectionKeeper $keeper,
    protected readonly JobContext $context,
    protected readonly CronLog $log,
    protected readonly Events $events,
  ) {}

  /**
   * {@inheritdoc}
   */
  public function starting(string $job): bool {
    $this->context->enter(NULL);
    $this->keeper->retrying(fn () => $this->log->starting($this->jobs[$job]));
    $this->events->dispatch(new JobStartedEvent($job));
    $this->context->enter($job);
    return TRUE;
  }

  /**
   * {@inheritdoc}
   */
  public function failed(string $job, \Throwable $error): bool {
    $reconnected = $this->keeper->reconnectIfLost();
    $this->context->enter($job);
    $this->keeper->retrying(fn () => $this->log->exception($error));
    return $reconnected;
  }

  /**
   * {@inheritdoc}
   */
  public function itemFailed(string $job, string $item, string $error): void {
    $this->events->dispatch(new ItemFailedEvent($job, $item, $error));
  }

  /**
   * {@inheritdoc}
   */
  public function suspended(string $job): void {
    $this->keeper->retrying(fn () => $this->log->suspended(Job::nameOf($job)));
  }

  /**
   * {@inheritdoc}
   */
  public function messages(string $job): ?string {
    $this->context->enter(NULL);
    return $this->context->log->take($job);
  }

  /**
   * {@inheritdoc}
   */
  public function finished(HookReport|QueueReport $report): void {
    $this->log->ended($this->jobs[$report->id], $report->seconds);
    $this->events->dispatch(new JobEndedEvent($report->id, JobOutcome::from($report->outcome->value), $report->seconds, $report->error));
  }

  /**
   * {@inheritdoc}
   */
  public function died(string $job, ?string $item, string $error): void {
    $this->keeper->retrying(fn () => $this->log->died($job, $item, $error));
    $this->keeper->retrying(fn () => HeldItems::free($job));
    if ($item !== NULL) {
      $this->itemFailed($job, $item, $error);
    }
  }

  /**
   * {@inheritdoc}
   */
  public function rescued(Death $death): void {
    $this->events->dispatch(new JobEndedEvent($death->job, $death->overLimit ? JobOutcome::Failed : JobOutcome::Died, $death->seconds, $death->error));
  }

  /**
   * {@inheritdoc}
   */
  public function setAside(string $job, string $item, string $error): void {
    $this->lastSetAside = [$job, $item];
    $this->keeper->retrying(fn () => $this->log->setAside($job, $item, $error));
    $this->events->dispatch(new ItemSetAsideEvent($job, $item, $error));
  }

}
