<?php

/**
 * @file
 * Gives the booted site the tables, configuration and rows of format 1.
 */

declare(strict_types=1);

require __DIR__ . '/old-format.php';

return_to_format(1, 8000);

$database = \Drupal::database();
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
