<?php

declare(strict_types=1);

namespace Drupal\drucron_jobs_test\Hook;

use Drupal\Core\Hook\Attribute\Hook;
use Drupal\drucron_test\Script;

/**
 * Two cron hooks in one module, which Drupal 11 allows.
 */
final class TwoHooks {

  /**
   * Implements hook_cron().
   */
  #[Hook('cron')]
  public function first(): void {
    Script::playHook('first');
  }

  /**
   * Implements hook_cron().
   */
  #[Hook('cron')]
  public function second(): void {
    Script::playHook('second');
  }

}
