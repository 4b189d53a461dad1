<?php

/**
 * @file
 * A test site's settings. The database is the one that the site's env names.
 */

declare(strict_types=1);

$site_dir = dirname($app_root);
preg_match_all("/^(\w+)='(.*)'$/m", file_get_contents("$site_dir/env"), $site_lines);
$site_env = array_combine($site_lines[1], $site_lines[2]);

$databases['default']['default'] = ['prefix' => ''] + match ($site_env['DB_KIND']) {
  'sqlite' => [
    'driver' => 'sqlite',
    'database' => "$site_dir/db/site.sqlite",
  ],
  'mariadb' => [
    'driver' => 'mysql',
    'host' => 'localhost',
    'unix_socket' => $site_env['DB_SOCKET'],
    'database' => $site_env['DB_NAME'],
    'username' => $site_env['DB_USER'],
    'password' => $site_env['DB_PASSWORD'],
    // What Drupal's installer writes for a new site.
    'isolation_level' => 'READ COMMITTED',
  ],
  'pgsql' => [
    'driver' => 'pgsql',
    'host' => $site_env['DB_SOCKET'],
    'port' => $site_env['DB_PORT'],
    'database' => $site_env['DB_NAME'],
    'username' => $site_env['DB_USER'],
    'password' => $site_env['DB_PASSWORD'],
  ],
};

$settings['hash_salt'] = hash('sha256', $site_env['SITE_ADMIN_PASSWORD']);
$settings['config_sync_directory'] = "$site_dir/config";
$settings['extension_discovery_scan_tests'] = TRUE;
$settings['skip_permissions_hardening'] = TRUE;
$settings['trusted_host_patterns'] = ['^127\.0\.0\.1$', '^localhost$', '^default$'];

// The installer runs cron, which would fetch security advisories.
$config['system.advisories']['enabled'] = FALSE;
$config['system.mail']['interface']['default'] = 'test_mail_collector';

unset($site_dir, $site_lines, $site_env);
