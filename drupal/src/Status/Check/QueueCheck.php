<?php

declare(strict_types=1);

namespace Drupal\drucron\Status\Check;

use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Status\FailedItems;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\JobStatus;
use Drupal\drucron\Status\QueueStatus;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Drupal\drucron\Thresholds;

/**
 * Whether the queues' items get done.
 */
final class QueueCheck {

  public function __construct(
    private readonly Thresholds $thresholds,
    private readonly FailedItems $failedItems,
    private readonly ItemCheck $items,
  ) {}

  /**
   * The findings, between which may be NULL.
   */
  public function findings(Status $status): \Generator {
    $recorded = array_flip($this->failedItems->jobs());
    yield from $this->items->polling($status);
    foreach ($status->queues as $id => $queue) {
      $job = $status->jobs[$id] ?? NULL;
      yield $this->unreadable($queue);
      yield from $this->items->findings($queue, $job, $status, isset($recorded[$id]) && $queue->error === NULL);
      if (!$job?->paused && ($job?->outageSince === NULL || $queue->failing === 0)) {
        yield $job?->enabled ? $this->stalled($queue, $job, $status) ?? $this->growing($queue) : $this->unworked($queue, $job, $status);
      }
    }
  }

  /**
   * Its backend throws.
   */
  private function unreadable(QueueStatus $queue): ?Finding {
    return $queue->error === NULL ? NULL : new Finding(
      'unreadable-queue',
      Severity::Critical,
      Job::isQueue($queue->id) ? Text::t('The queue @queue cannot be read', ['@queue' => $queue->name]) : Text::t('@backlog cannot be counted', ['@backlog' => $queue->id]),
      Words::brief($queue->error) . '.',
      Job::isQueue($queue->id) ? Text::t("Check the queue's backend, and its queue_service or queue_default entry in settings.php.") : Text::t('Check the module that it belongs to.'),
      $queue->id,
    );
  }

  /**
   * A whole run has come and gone, and finished none of the ready items.
   */
  private function stalled(QueueStatus $queue, JobStatus $job, Status $status): ?Finding {
    // Of another backend, only that a run found items and finished none.
    $waitingSince = $queue->leased === NULL && $job->last?->succeeded === 0 ? $queue->lastSuccess ?? (int) $job->last->started : $queue->readySince;
    // A backlog's turns follow each other too closely for the last to say much.
    $waitingSince = Job::isQueue($job->id) ? $waitingSince : $job->failingSince ?? $queue->readySince ?? $waitingSince;
    if ($waitingSince === NULL || $queue->ready <= $queue->failing || $job->hasBrokenSchedule() || $status->processesOf($job->id)) {
      return NULL;
    }
    // To wait for its rate limit is no fault, unless its tries come to nothing.
    $heldUntil = $job->last === NULL || $job->last->succeeded + $job->last->failed > 0 ? (int) $job->nextItem : 0;
    $idleSince = max($waitingSince, (int) $queue->lastSuccess, $heldUntil);
    $hadChance = $job->due === NULL ? $status->cronLast > $idleSince + 1 : $job->last?->started > $idleSince;
    // Items that the last run delayed look old once this run has freed them.
    if (!$hadChance || ($job->last?->postponed > 0 && $status->lock !== NULL)) {
      return NULL;
    }
    $idle = $status->now - $idleSince;
    $why = match (TRUE) {
      $job->last === NULL || $job->last->started < $idleSince => Text::t('No run through drucron has reached it since.'),
      $job->last->outcome === JobOutcome::Suspended => Text::t('Its worker suspends the queue: @error.', ['@error' => Words::brief($job->last->error ?? '-')]),
      $job->last->error !== NULL => Text::t('The last error: @error.', ['@error' => Words::brief($job->last->error)]),
      !Job::isQueue($job->id) => Text::t('Its batches finish nothing.'),
      default => Text::t('Its worker keeps handing items back.'),
    };
    return new Finding(
      'stalled-queue',
      $idle >= $this->thresholds->seconds('stalled_after') ? Severity::Warning : Severity::Notice,
      Text::t('@queue makes no progress', ['@queue' => $queue->name]),
      Text::t('It has @items ready and none is known to have finished for @span, although cron has run. @why', [
        '@items' => Words::items((int) $queue->ready),
        '@span' => Words::span($idle),
        '@why' => $why,
      ]),
      Text::t('Check whatever its worker waits for, then work the queue by hand to see what happens.'),
      $queue->id,
      Finding::command('drain', $queue->id, '--time-limit=30'),
      Text::t('Check whatever its worker waits for, then press "Run now" to see what happens.'),
    );
  }

  /**
   * Items come faster than they are finished.
   */
  private function growing(QueueStatus $queue): ?Finding {
    return $queue->growth === NULL ? NULL : new Finding(
      'growing-backlog',
      // Where the age is unknown, the evidence itself has taken a while.
      ($queue->oldestAge ?? INF) >= $this->thresholds->seconds('backlog_after') ? Severity::Warning : Severity::Notice,
      Text::t('@queue only grows', ['@queue' => $queue->name]),
      "$queue->growth " . Text::t('It has @items ready.', ['@items' => Words::items((int) $queue->ready)]),
      Text::t('Give it more time: run cron more often, raise its budget, or keep drucron:work running, with a higher concurrency if its worker allows. To catch up now, drain it.') . ' ' . Finding::exportAdvice(),
      $queue->id,
      Finding::command('drain', $queue->id),
      Text::t('Give it more time: run cron more often, or raise its budget in its settings. Where a supervisor runs, raise its concurrency there, if its worker allows. To catch up now, press "Run now".') . ' ' . Finding::exportAdvice(),
    );
  }

  /**
   * Items wait in a queue that cron does not work. That may be as meant.
   */
  private function unworked(QueueStatus $queue, ?JobStatus $job, Status $status): ?Finding {
    if ($queue->readySince === NULL || $status->now - $queue->readySince < $this->thresholds->seconds('stalled_after')) {
      return NULL;
    }
    $remedy = $job === NULL ? Text::t('Unless other code works it, install the module that it belongs to, or empty the queue.') : Text::t('Unless something else works it, turn it on.') . ' ' . Finding::exportAdvice();
    return new Finding(
      'unworked-queue',
      Severity::Notice,
      Text::t('Cron does not work @queue', ['@queue' => $queue->name]),
      Text::t('It has @items ready, the first for @span. @why', [
        '@items' => Words::items((int) $queue->ready),
        '@span' => Words::span($status->now - $queue->readySince),
        '@why' => $job === NULL ? Text::t('It has no worker plugin.') : Text::t('It is off.'),
      ]),
      $remedy,
      $queue->id,
      Finding::command($job === NULL ? 'clear' : 'enable', $queue->id),
      $remedy,
    );
  }

}
