<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\Death;
use Drucron\HookReport;
use Drucron\QueueReport;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\State\StateInterface;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Event\Events;
use Drupal\drucron\Event\ItemFailedEvent;
use Drupal\drucron\Event\ItemSetAsideEvent;
use Drupal\drucron\Event\JobEndedEvent;
use Drupal\drucron\Event\JobStartedEvent;
use Drupal\drucron\History\HistoryWriter;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Job\JobOutcome;

/**
 * Passes on what happens to jobs, to the log, the history and listeners.
 */
final class Reporter {

  /**
   * In state: when and why a heartbeat last had no connection of its own.
   */
  public const HEARTBEAT_PROBLEM = 'drucron.heartbeat_problem';

  public function __construct(
    private readonly ConnectionKeeper $keeper,
    private readonly JobContext $context,
    private readonly CronLog $log,
    private readonly HistoryWriter $history,
    private readonly Events $events,
    private readonly StateInterface $state,
    private readonly TimeInterface $time,
  ) {}

  /**
   * A job has its lock, is due, and starts.
   */
  public function started(Job $job): void {
    $this->context->enter(NULL);
    $this->keeper->persist(fn () => $job->kind === JobKind::Hook ? $this->log->hookStarting($job->provider) : $this->log->hooksDone());
    $this->events->dispatch(new JobStartedEvent($job->id));
    $this->history->started($job->id);
    $this->context->enter($job->id);
  }

  /**
   * A hook, a worker or a backend threw.
   */
  public function failed(string $job, \Throwable $error): void {
    $this->context->enter($job);
    $this->keeper->persist(fn () => $this->log->exception($error));
  }

  /**
   * A failure has been counted against an item.
   */
  public function itemFailed(string $job, string $item, string $error): void {
    $this->events->dispatch(new ItemFailedEvent($job, $item, $error));
  }

  /**
   * A worker suspended its queue.
   */
  public function suspended(string $job): void {
    $this->keeper->persist(fn () => $this->log->suspended(Job::nameOf($job)));
  }

  /**
   * A job that started has ended.
   */
  public function finished(Job $job, HookReport|QueueReport $report): void {
    $this->context->enter(NULL);
    $job->kind === JobKind::Hook && $this->log->hookEnded($job->provider, $report->seconds);
    $this->history->finished($report);
    $this->events->dispatch(new JobEndedEvent($job->id, JobOutcome::ofStarted($report), $report->seconds, $report->error));
  }

  /**
   * A job cannot even be set up. Returns the error as text.
   */
  public function broken(string $job, \Throwable $error): string {
    $this->keeper->mend();
    $this->keeper->persist(fn () => $this->log->exception($error));
    $this->history->broken($job, $text = $error::class . ': ' . $error->getMessage());
    return $text;
  }

  /**
   * A job is ending this process, or has ended another.
   */
  public function died(string $job, ?string $item, string $error): void {
    $this->keeper->persist(fn () => $this->log->died($job, $item, $error));
    $item === NULL || $this->itemFailed($job, $item, $error);
  }

  /**
   * Another process has been cleaned up after.
   */
  public function rescued(Death $death): void {
    $this->history->rescued($death);
    $this->events->dispatch(new JobEndedEvent($death->job, $death->overLimit ? JobOutcome::Failed : JobOutcome::Died, $death->seconds, $death->error));
  }

  /**
   * An item was set aside.
   */
  public function setAside(string $job, string $item, string $error): void {
    $this->keeper->persist(fn () => $this->log->setAside($job, $item, $error));
    $this->events->dispatch(new ItemSetAsideEvent($job, $item, $error));
  }

  /**
   * This process runs no more jobs for now.
   */
  public function closed(?string $heartbeatProblem = NULL): void {
    $this->context->enter(NULL);
    $this->keeper->persist(function () use ($heartbeatProblem): void {
      $this->log->hooksDone();
      $this->history->prune();
      // At most once an hour.
      $now = $this->time->getCurrentTime();
      if ($heartbeatProblem !== NULL && abs($now - ($this->state->get(self::HEARTBEAT_PROBLEM)[0] ?? 0)) > 3600) {
        $this->state->set(self::HEARTBEAT_PROBLEM, [$now, $heartbeatProblem]);
        $this->log->heartbeatProblem($heartbeatProblem);
      }
    });
  }

}
