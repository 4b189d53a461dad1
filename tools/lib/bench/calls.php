<?php

/**
 * @file
 * Prints the milliseconds of one call of each API, on the queue load:q1.
 */

declare(strict_types=1);

use Drupal\drucron_enqueue\Enqueuer;

$queue = \Drupal::queue('load:q1');
$enqueuer = \Drupal::service(Enqueuer::class);
$group = $enqueuer->group('Load');
$calls = [
  '`createItem()`' => fn (int $n) => $queue->createItem($n),
  '`numberOfItems()`' => fn () => $queue->numberOfItems(),
  '`claimItem()` and `deleteItem()`' => fn () => $queue->deleteItem($queue->claimItem()),
  "The enqueuer's `add()`, with a key" => fn (int $n) => $enqueuer->add('load:q1', $n, key: uniqid()),
  "The enqueuer's `addAll()` of 1,000 items, in a group" => fn () => $enqueuer->addAll('load:q1', range(1, 1000), group: $group),
  "A group's `progress()`" => fn () => $group->progress(),
];
echo json_encode(array_map(function (\Closure $call): float {
  $times = [];
  for ($n = 0; $n < 5; $n++) {
    $started = hrtime(TRUE);
    $call($n);
    $times[] = (hrtime(TRUE) - $started) / 1e6;
  }
  sort($times);
  return $times[2];
}, $calls));
