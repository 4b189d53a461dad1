<?php

/**
 * @file
 * Gives the booted site the tables, configuration and rows of format 2.
 */

declare(strict_types=1);

require __DIR__ . '/old-format.php';

return_to_format(2, 10001);

$now = time();
$database = \Drupal::database();
$insert = fn (string $table, array $row) => $database->insert($table)->fields($row)->execute();
$checksum = $database->databaseType() === 'mysql' ? crc32(...) : md5(...);
$items = [
  'failing' => [$now + 600, 4, 0, 'It threw'],
  'suspect' => [0, 1, 1, 'It ran out of memory'],
  'aside' => [253402300799, 3, 3, 'It was killed'],
];
foreach ($items as $state => [$expire, $attempts, $deaths, $error]) {
  $created = $now - 500;
  $insert('drucron_failure', [
    'job' => 'queue:drucron_test:a',
    'item' => $insert('queue', ['name' => 'drucron_test:a', 'data' => serialize($state)] + compact('created', 'expire')),
    'fingerprint' => "$created:" . $checksum(serialize($state)),
    'failed' => ($now - 100) * 1000,
    'due' => $state === 'failing' ? $expire + 1 : 0,
  ] + compact('state', 'attempts', 'deaths', 'error'));
}

// This one has left a backend that could not keep it.
\Drupal::queue('drucron_test:c')->deleteQueue();
$sum = md5(serialize('aside elsewhere'));
$insert('drucron_failure', [
  'job' => 'queue:drucron_test:c',
  'item' => 'p' . substr($sum, 0, 12) . '-0a1b2c',
  'fingerprint' => $sum,
  'state' => 'aside',
  'attempts' => 1,
  'failed' => ($now - 100) * 1000,
  'payload' => serialize('aside elsewhere'),
]);

$insert('drucron_history', [
  'job' => 'queue:drucron_test:a',
  'started' => ($now - 100) * 1000,
  'outcome' => 'failed',
  'host' => 'web1',
  'store' => 'native',
  'succeeded' => 70,
  'failed' => 3,
  'postponed' => 2,
  'messages' => '[{"level":3,"channel":"shop","text":"No stock."}]',
]);
$insert('drucron_pace', ['job' => 'queue:drucron_test:a', 'slot' => ($now - 100) * 1000000]);
$insert('drucron_backlog', ['sampled' => $now - 100, 'job' => 'queue:drucron_test:a', 'ready' => 73]);
\Drupal::keyValue('drucron.pauses')->set('queue:drucron_test:b', ['since' => $now - 100, 'until' => NULL]);
