<?php

/**
 * @file
 * Resets the booted site between tests, and installs the modules it is given.
 */

declare(strict_types=1);

use Drupal\Core\Config\FileStorage;
use Drupal\Core\Queue\DatabaseQueue;
use Drupal\drucron\Database\Tables;

$missing = array_diff(['drucron', ...array_slice($argv, 1)], array_keys(\Drupal::moduleHandler()->getModuleList()));
if ($missing) {
  \Drupal::service('module_installer')->install($missing);
  // Containers that were compiled under other settings lack those modules.
  \Drupal::database()->delete('cache_container')->execute();
}

$defaults = new FileStorage(dirname(__DIR__, 3) . '/drupal/config/install');
foreach ($defaults->listAll() as $name) {
  $config = \Drupal::configFactory()->getEditable($name);
  $data = $defaults->read($name) + array_intersect_key($config->getRawData(), ['_core' => TRUE]);
  if ($data != $config->getRawData()) {
    $config->setData($data)->save();
  }
}
\Drupal::service('plugin.manager.queue_worker')->clearCachedDefinitions();
$state = array_keys(\Drupal::keyValue('state')->getAll());
\Drupal::state()->deleteMultiple(['system.cron_last', ...preg_grep('/^drucron\./', $state)]);
\Drupal::keyValue('drucron.pauses')->deleteAll();
\Drupal::keyValue('drucron.retries')->deleteAll();
\Drupal::keyValueExpirable('drucron.delays')->deleteAll();
\Drupal::keyValueExpirable('drucron_ui.runs')->deleteAll();

// Core makes the table of the queues with the first item.
(new DatabaseQueue('reset', \Drupal::database()))->createItem(NULL);
\Drupal::service(Tables::class)->createMissing();
foreach (['queue', 'semaphore', 'watchdog', ...array_keys(drucron_schema())] as $table) {
  \Drupal::database()->delete($table)->execute();
}
