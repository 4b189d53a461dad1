<?php

/**
 * @file
 * Gives the booted site the tables, configuration and rows of format 1.
 */

declare(strict_types=1);

use Symfony\Component\Yaml\Yaml;

$database = \Drupal::database();
$format = Yaml::parseFile(__DIR__ . '/format-1.yml');
foreach ($format['tables'] as $table => $definition) {
  $database->schema()->dropTable($table);
  $database->schema()->createTable($table, $definition);
}
foreach ($format['config'] as $name => $data) {
  \Drupal::configFactory()->getEditable($name)->setData($data)->save();
}
\Drupal::service('update.update_hook_registry')->setInstalledVersion('drucron', 8000);

$now = time();
$insert = fn (string $table, array $row) => $database->insert($table)->fields($row)->execute();
$item = fn (string $id, int $created, int $expire) => $insert('queue', [
  'name' => 'drucron_test:a',
  'data' => serialize($id),
  'created' => $created,
  'expire' => $expire,
]);
$record = fn (string $queue, $item, string $state, int $attempts, string $error) => $insert('drucron_failure', [
  'job' => "queue:drucron_test:$queue",
  'failed' => ($now - 100) * 1000,
] + compact('item', 'state', 'attempts', 'error'));
$record('a', $item('failing', $now - 500, $now + 600), 'failing', 4, 'It threw');
$record('a', $item('aside', $now - 500, 253402300799), 'aside', 3, 'It was killed');
// This item has only inherited the id of the one that failed.
$record('a', $item('heir', $now - 50, $now + 90), 'failing', 1, 'It is gone');
\Drupal::queue('drucron_test:c')->deleteQueue();
\Drupal::queue('drucron_test:c')->createItem('aside elsewhere');
$record('c', 1, 'aside', 3, 'It was killed');

$insert('drucron_schedule', [
  'job' => 'drucron_test_cron',
  'signature' => md5('0 0 29 2 * Europe/Berlin'),
  'mark' => $now - 1000,
]);
$insert('drucron_history', [
  'job' => 'drucron_test_cron',
  'started' => ($now - 1000) * 1000,
  'outcome' => 'failed',
  'error' => 'It threw',
  'host' => 'web1',
]);
