<?php

/**
 * @file
 * Returns core's own cron service, on a site that has drucron enabled.
 */

declare(strict_types=1);

use Drupal\Core\Cron;

return new Cron(
  \Drupal::moduleHandler(),
  \Drupal::lock(),
  \Drupal::service('queue'),
  \Drupal::state(),
  \Drupal::service('account_switcher'),
  \Drupal::service('logger.channel.cron'),
  \Drupal::service('plugin.manager.queue_worker'),
  \Drupal::time(),
  \Drupal::getContainer()->getParameter('queue.config'),
);
