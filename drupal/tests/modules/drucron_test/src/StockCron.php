<?php

declare(strict_types=1);

namespace Drupal\drucron_test;

use Drupal\Core\Cron;
use Drupal\Core\Lock\LockBackendInterface;

/**
 * Core's cron, as a host without the extension would run it.
 */
final class StockCron {

  /**
   * Runs it, with the site's lock service unless another is given.
   */
  public static function run(?LockBackendInterface $lock = NULL): bool {
    return (new Cron(
      \Drupal::moduleHandler(),
      $lock ?? \Drupal::lock(),
      \Drupal::service('queue'),
      \Drupal::state(),
      \Drupal::service('account_switcher'),
      \Drupal::service('logger.channel.cron'),
      \Drupal::service('plugin.manager.queue_worker'),
      \Drupal::time(),
      [],
    ))->run();
  }

}
