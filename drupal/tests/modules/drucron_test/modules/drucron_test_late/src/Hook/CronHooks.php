<?php

declare(strict_types=1);

namespace Drupal\drucron_test_late\Hook;

use Drupal\Core\Hook\Attribute\Hook;
use Drupal\drucron_test\Script;

/**
 * A scripted cron hook.
 */
final class CronHooks {

  /**
   * Implements hook_cron().
   */
  #[Hook('cron')]
  public function cron(): void {
    Script::playHook('drucron_test_late_cron');
  }

}
