<?php

/**
 * @file
 * Finishes a newly installed test site.
 */

declare(strict_types=1);

$installer = \Drupal::service('module_installer');
$installer->install(['dblog']);
$unwanted = ['announcements_feed', 'automated_cron', 'update'];
$installer->uninstall(array_filter($unwanted, \Drupal::moduleHandler()->moduleExists(...)));

\Drupal::service('theme_installer')->install(['claro']);
\Drupal::configFactory()->getEditable('system.theme')->set('admin', 'claro')->save();
\Drupal::configFactory()->getEditable('system.advisories')->set('enabled', FALSE)->save();
