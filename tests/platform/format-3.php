<?php

/**
 * @file
 * Gives the booted site the tables, configuration and rows of format 3.
 */

declare(strict_types=1);

require __DIR__ . '/old-format.php';

return_to_format(3, 10002);

$now = time();
$database = \Drupal::database();
$insert = fn (string $table, array $row) => $database->insert($table)->fields($row)->execute();
$item = fn (string $id, int $expire) => $insert('queue', [
  'name' => 'drucron_test:a',
  'data' => serialize($id),
  'created' => $now - 500,
  'expire' => $expire,
]);
$item('held', 200000000000 + crc32('drucron_test_cron'));
$item('delayed', $now + 600);
$checksum = $database->databaseType() === 'mysql' ? crc32(...) : md5(...);
$insert('drucron_failure', [
  'job' => 'queue:drucron_test:a',
  'item' => $item('aside', 253402300799),
  'fingerprint' => ($now - 500) . ':' . $checksum(serialize('aside')),
  'state' => 'aside',
  'attempts' => 3,
  'conflicts' => 2,
  'delays' => 1,
  'error' => 'It threw',
  'failed' => ($now - 100) * 1000,
]);
$insert('drucron_pace', ['job' => 'queue:drucron_test:c', 'spacing' => 10000, 'held_by' => 'drucron_test_cron']);
$insert('drucron_rotation', ['job' => 'queue:drucron_test:b', 'items' => '7,1', 'head_start' => 5]);
