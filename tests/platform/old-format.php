<?php

/**
 * @file
 * What the scripts for the old formats share.
 */

declare(strict_types=1);

use Symfony\Component\Yaml\Yaml;

/**
 * Gives the booted site the tables and the configuration of a format.
 *
 * Its one hook with a schedule has run, and failed.
 */
function return_to_format(int $number, int $last_update): void {
  $database = \Drupal::database();
  $format = Yaml::parseFile(__DIR__ . "/format-$number.yml");
  \Drupal::moduleHandler()->loadInclude('drucron', 'install');
  array_map($database->schema()->dropTable(...), array_keys(drucron_schema() + $format['tables']));
  foreach ($format['tables'] as $table => $definition) {
    $database->schema()->createTable($table, $definition);
  }
  foreach ($format['config'] as $name => $data) {
    \Drupal::configFactory()->getEditable($name)->setData($data)->save();
  }
  \Drupal::service('update.update_hook_registry')->setInstalledVersion('drucron', $last_update);

  $database->insert('drucron_schedule')->fields([
    'job' => 'drucron_test_cron',
    'signature' => md5('0 0 29 2 * Europe/Berlin'),
    'mark' => time() - 1000,
  ])->execute();
  $database->insert('drucron_history')->fields([
    'job' => 'drucron_test_cron',
    'started' => (time() - 1000) * 1000,
    'outcome' => 'failed',
    'error' => 'It threw',
    'host' => 'web1',
  ])->execute();
}
