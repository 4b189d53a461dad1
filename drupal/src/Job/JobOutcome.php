<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

/**
 * How a job ended: Drucron\Outcome, for a PHP that may have no extension.
 */
enum JobOutcome: string {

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
   * Whether the job's own code was called.
   */
  public function hasRun(): bool {
    return !in_array($this, [self::Empty, self::Paused, self::Locked, self::NotDue, self::NotReached], TRUE);
  }

  /**
   * In words, for a job of which so many items have succeeded and failed.
   */
  public function describe(int $succeeded, int $failed): string {
    return $this === self::Failed && $succeeded > 0 && $failed > 0 ? 'partly done' : strtr($this->value, '_', ' ');
  }

  /**
   * Whether the job, or one of its items, failed.
   */
  public function isFailure(): bool {
    return $this === self::Failed || $this === self::Died;
  }

}
