<?php

/**
 * @file
 * Times one way to queue items on the booted site, and prints the result.
 */

declare(strict_types=1);

use Drupal\drucron_enqueue\Enqueuer;

[$way, $count, $payload] = json_decode($argv[1]);
$payloads = (function () use ($count, $payload): \Generator {
  for ($id = 1; $id <= $count; $id++) {
    yield $payload ?? ['id' => $id];
  }
})();
$enqueuer = \Drupal::service(Enqueuer::class);
$queue = \Drupal::queue('load:q0');
$group = $way === 'in a group' ? $enqueuer->group('Load') : NULL;

$started = hrtime(TRUE);
match ($way) {
  'createItem()' => array_map($queue->createItem(...), [...$payloads]),
  'add()' => array_map(fn (mixed $payload) => $enqueuer->add('load:q0', $payload), [...$payloads]),
  'add() with a key' => array_map(fn (array $payload) => $enqueuer->add('load:q0', $payload, key: $payload['id']), [...$payloads]),
  'addAll()', 'in a group' => $enqueuer->addAll('load:q0', $payloads, group: $group),
  'with keys' => $enqueuer->addAll('load:q0', $payloads, key: fn (array $payload) => $payload['id']),
};
if ($group !== NULL) {
  $group->close();
}
echo json_encode(['seconds' => (hrtime(TRUE) - $started) / 1e9, 'memory' => memory_get_peak_usage()]);
