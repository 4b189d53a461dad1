<?php

/**
 * @file
 * Applies Site::configure()'s argument to the booted site.
 */

declare(strict_types=1);

[$cron_times, $jobs, $settings] = json_decode($argv[1], TRUE);
\Drupal::state()->set('drucron_load.cron_times', $cron_times);
\Drupal::service('plugin.manager.queue_worker')->clearCachedDefinitions();
\Drupal::configFactory()->getEditable('drucron.jobs')->set('jobs', $jobs)->save();
\Drupal::configFactory()->getEditable('drucron.settings')->merge($settings)->save();
