<?php

/**
 * @file
 * Installs Drupal's minimal profile on the site in DRUCRON_SITE.
 */

declare(strict_types=1);

chdir(getenv('DRUCRON_SITE') . '/web');
define('MAINTENANCE_MODE', 'install');
$loader = require 'autoload.php';
require_once 'core/includes/install.core.inc';

$password = getenv('SITE_ADMIN_PASSWORD');
install_drupal($loader, [
  'interactive' => FALSE,
  'site_path' => 'sites/default',
  'parameters' => ['profile' => 'minimal', 'langcode' => 'en'],
  'forms' => [
    'install_configure_form' => [
      'site_name' => 'drucron test site',
      'site_mail' => 'site@example.com',
      'account' => [
        'name' => 'admin',
        'mail' => 'admin@example.com',
        'pass' => ['pass1' => $password, 'pass2' => $password],
      ],
      // NULL is an unticked box.
      'enable_update_status_module' => NULL,
      'enable_update_status_emails' => NULL,
    ],
  ],
]);
