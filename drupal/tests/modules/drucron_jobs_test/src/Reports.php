<?php

declare(strict_types=1);

namespace Drupal\drucron_jobs_test;

use Drupal\drucron_test\Script;

/**
 * A service with two scripted jobs.
 */
final class Reports {

  /**
   * A job with a schedule, and an id that is made for it.
   */
  public function send(): void {
    Script::playHook('send');
  }

  /**
   * A job with an id of its own.
   */
  public function __invoke(): void {
    Script::playHook('tidy');
  }

}
