<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

/**
 * What a job runs.
 */
enum JobKind: string {

  case Hook = 'hook';
  case Service = 'service';
  case Command = 'command';
  case Queue = 'queue';
  case Backlog = 'backlog';

  /**
   * Whether such a job works items, in turns.
   */
  public function hasItems(): bool {
    return $this === self::Queue || $this === self::Backlog;
  }

}
