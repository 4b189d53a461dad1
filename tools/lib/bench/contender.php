<?php

/**
 * @file
 * Times one contender on the booted site, and prints its seconds and memory.
 */

declare(strict_types=1);

use Drupal\drucron_test\StockCron;

require __DIR__ . '/../../../drupal/tests/modules/drucron_test/src/StockCron.php';

$worker = fn () => \Drupal::service('plugin.manager.queue_worker')->createInstance('load:q0');
$bare = function (int $count, mixed $payload) use ($worker): void {
  for ($instance = $worker(); $count > 0; $count--) {
    $instance->processItem($payload);
  }
};
// What Drush's own queue:run does.
$queue_run = function () use ($worker): void {
  for ($instance = $worker(), $queue = \Drupal::queue('load:q0'); $item = $queue->claimItem(3600); $queue->deleteItem($item)) {
    $instance->processItem($item->data);
  }
};

$started = hrtime(TRUE);
match ($argv[1]) {
  'core' => StockCron::run(),
  'drucron', 'atomic' => \Drupal::service('cron')->run(),
  'bare' => $bare(...json_decode($argv[2])),
  'queue:run' => $queue_run(),
};
$seconds = (hrtime(TRUE) - $started) / 1e9;

// The whole process, so that what C allocates counts too.
preg_match('/^VmHWM:\s*(\d+)/m', file_get_contents('/proc/self/status'), $peak);
echo json_encode(['seconds' => $seconds, 'memory' => $peak[1] * 1024]);
