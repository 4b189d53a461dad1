<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\LockMode;

/**
 * What kind of run it is.
 */
enum Scope {

  // Cron itself: one at a time, logged as core logs it, and sets cron_last.
  case Cron;
  // Some jobs. It keeps stock cron out, and goes by each job's lock.
  case Jobs;
  // As "drush queue:run": beside stock cron, and waits out no suspension.
  case Drain;
  // Part of drucron:work, where every hook has a schedule.
  case Resident;

  /**
   * Whom such a run keeps out.
   */
  public function lockMode(): LockMode {
    return match ($this) {
      self::Cron => LockMode::Exclusive,
      self::Drain => LockMode::None,
      default => LockMode::Shared,
    };
  }

}
