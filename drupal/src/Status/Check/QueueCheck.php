<?php

declare(strict_types=1);

namespace Drupal\drucron\Status\Check;

use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Queue\FailedItems;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\HealthThresholds;
use Drupal\drucron\Status\JobStatus;
use Drupal\drucron\Status\QueueStatus;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\Words;

/**
 * Whether the queues' items get done.
 */
final class QueueCheck {

  private const TRIAGE = 'List such items; then mend the cause and use drucron:retry, or drop them with drucron:discard.';

  public function __construct(
    private readonly HealthThresholds $thresholds,
    private readonly FailedItems $failedItems,
  ) {}

  /**
   * The findings.
   *
   * @phpstan-return list<\Drupal\drucron\Status\Finding>
   */
  public function findings(Status $status): array {
    $findings = [];
    foreach ($status->queues as $id => $queue) {
      $job = $status->jobs[$id] ?? NULL;
      array_push($findings, $this->unreadable($queue), $this->setAside($queue), $this->failing($queue));
      $findings[] = $job?->enabled ? $this->stalled($queue, $job, $status) ?? $this->growing($queue) : $this->unworked($queue, $job, $status);
    }
    return array_values(array_filter($findings));
  }

  /**
   * Its backend throws.
   */
  private function unreadable(QueueStatus $queue): ?Finding {
    return $queue->error === NULL ? NULL : new Finding(
      'unreadable-queue',
      Severity::Critical,
      "The queue $queue->name cannot be read",
      Words::brief($queue->error) . '.',
      "Check the queue's backend, and its queue_service or queue_default entry in settings.php.",
      $queue->id,
    );
  }

  /**
   * Items wait for an operator.
   */
  private function setAside(QueueStatus $queue): ?Finding {
    return $queue->aside === 0 ? NULL : new Finding(
      'poison-item',
      Severity::Warning,
      "$queue->name has " . Words::items($queue->aside) . ' set aside',
      $this->example($queue, TRUE) . 'What is set aside is kept, but no longer delivered.',
      self::TRIAGE,
      $queue->id,
      Finding::command('failed', $queue->id),
    );
  }

  /**
   * Items have failed, and will be tried again.
   */
  private function failing(QueueStatus $queue): ?Finding {
    return $queue->failing === 0 ? NULL : new Finding(
      'poison-item',
      $queue->mostAttempts >= $this->thresholds->get('failures_warning') ? Severity::Warning : Severity::Notice,
      "$queue->name has " . Words::items($queue->failing) . ' failing',
      $this->example($queue, FALSE) . 'What fails is tried again, and does not hold up the rest.',
      self::TRIAGE,
      $queue->id,
      Finding::command('failed', $queue->id),
    );
  }

  /**
   * The latest failure of a kind, as a sentence.
   */
  private function example(QueueStatus $queue, bool $aside): string {
    $record = $this->failedItems->latest($queue->id, $aside);
    if ($record === NULL) {
      return '';
    }
    $times = fn (int $count): string => $count === 1 ? 'once' : "$count times";
    return sprintf('Item %s %s: %s. ', $record->item, match (TRUE) {
      $record->deaths > 0 => 'ended the process ' . $times((int) $record->deaths),
      $record->attempts > 0 => 'failed ' . $times((int) $record->attempts),
      default => 'may have ended the process',
    }, Words::brief($record->error));
  }

  /**
   * A whole run has come and gone, and finished none of the ready items.
   */
  private function stalled(QueueStatus $queue, JobStatus $job, Status $status): ?Finding {
    // Of another backend, only that a run found items and finished none.
    $waitingSince = $queue->leased === NULL && $job->last?->succeeded === 0 ? $queue->lastSuccess ?? (int) $job->last->started : $queue->readySince;
    if ($waitingSince === NULL || $queue->ready <= $queue->failing || $job->hasBrokenSchedule() || $status->processesOf($job->id)) {
      return NULL;
    }
    $idleSince = max($waitingSince, (int) $queue->lastSuccess);
    $hadTurn = $job->due === NULL ? $status->cronLast > $idleSince + 1 : $job->last?->started > $idleSince;
    // Items that the last run delayed look old once this run has freed them.
    if (!$hadTurn || ($job->last?->postponed > 0 && $status->lock !== NULL)) {
      return NULL;
    }
    $idle = $status->now - $idleSince;
    $why = match (TRUE) {
      $job->last === NULL || $job->last->started < $idleSince => 'No run through drucron has reached it since.',
      $job->last->outcome === JobOutcome::Suspended => 'Its worker suspends the queue' . ($job->last->error === NULL ? '.' : ': ' . Words::brief($job->last->error) . '.'),
      $job->last->error !== NULL => 'The last error: ' . Words::brief($job->last->error) . '.',
      default => 'Its worker keeps handing items back.',
    };
    return new Finding(
      'stalled-queue',
      $idle >= $this->thresholds->get('stalled_after') ? Severity::Warning : Severity::Notice,
      "$queue->name makes no progress",
      sprintf('It has %s ready and none is known to have finished for %s, although cron has run. %s', Words::items((int) $queue->ready), Words::span($idle), $why),
      'Check whatever its worker waits for, then work the queue by hand to see what happens.',
      $queue->id,
      Finding::command('drain', $queue->id, '--time-limit=30'),
    );
  }

  /**
   * Items come faster than they are finished.
   */
  private function growing(QueueStatus $queue): ?Finding {
    return $queue->growth === NULL ? NULL : new Finding(
      'growing-backlog',
      // Where the age is unknown, the evidence itself has taken a while.
      ($queue->oldestAge ?? INF) >= $this->thresholds->get('backlog_after') ? Severity::Warning : Severity::Notice,
      "The backlog of $queue->name only grows",
      "$queue->growth It has " . Words::items((int) $queue->ready) . ' ready.',
      'Give it more time: run cron more often, raise its budget, or keep drucron:work running, with a higher concurrency if its worker allows. To catch up now, drain it.',
      $queue->id,
      Finding::command('drain', $queue->id),
    );
  }

  /**
   * Items wait in a queue that cron does not work. That may be as meant.
   */
  private function unworked(QueueStatus $queue, ?JobStatus $job, Status $status): ?Finding {
    if ($queue->readySince === NULL || $status->now - $queue->readySince < $this->thresholds->get('stalled_after')) {
      return NULL;
    }
    return new Finding(
      'unworked-queue',
      Severity::Notice,
      "Cron does not work $queue->name",
      sprintf('It has %s ready, the first for %s, and %s.', Words::items((int) $queue->ready), Words::span($status->now - $queue->readySince), $job === NULL ? 'no worker plugin' : 'is off'),
      $job === NULL ? 'Unless other code works it, install the module that it belongs to.' : 'Unless something else works it, turn it on.',
      $queue->id,
      $job === NULL ? NULL : Finding::command('enable', $queue->id),
    );
  }

}
