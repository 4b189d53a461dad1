<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

use Drucron\HookReport;
use Drucron\Outcome;
use Drucron\QueueReport;
use Drucron\StopReason;

/**
 * How a job ended.
 */
enum JobOutcome: string {

  // In a sum of several turns, an earlier case hides a later one.
  case Died = 'died';
  case Failed = 'failed';
  case Interrupted = 'interrupted';
  case Suspended = 'suspended';
  case Unfinished = 'unfinished';
  case Succeeded = 'succeeded';
  case Empty = 'empty';
  case Paused = 'paused';
  case Locked = 'locked';
  case NotDue = 'not_due';
  case NotReached = 'not_reached';

  /**
   * The outcome of a job that has started, as the history keeps it.
   */
  public static function ofStarted(HookReport|QueueReport $report): self {
    if ($report instanceof HookReport) {
      return $report->outcome === Outcome::NotReached ? self::Interrupted : self::from($report->outcome->value);
    }
    return match (TRUE) {
      $report->stopReason === StopReason::Died => self::Died,
      $report->stopReason === StopReason::Error, $report->failed > 0 => self::Failed,
      $report->stopReason === StopReason::Suspended => self::Suspended,
      $report->stopReason === StopReason::Interrupted => self::Interrupted,
      default => self::Succeeded,
    };
  }

  /**
   * Whether the job, or one of its items, failed.
   */
  public function isFailure(): bool {
    return $this === self::Failed || $this === self::Died;
  }

  /**
   * Whether any of the job's code ran.
   */
  public function hasRun(): bool {
    return !in_array($this, [self::Empty, self::Paused, self::Locked, self::NotDue, self::NotReached], TRUE);
  }

  /**
   * The one of two that an operator needs to know of.
   */
  public function plus(self $other): self {
    return array_search($this, self::cases(), TRUE) < array_search($other, self::cases(), TRUE) ? $this : $other;
  }

}
