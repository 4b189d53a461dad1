<?php

/**
 * @file
 * One of the soak's consumers, on the booted site. Each ends after a while.
 */

declare(strict_types=1);

use Drupal\Core\Queue\QueueGarbageCollectionInterface;
use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\QueueLimits;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\Scope;
use Drupal\drucron\Triage\ItemInspector;
use Drupal\drucron\Triage\Triage;
use Drupal\drucron_test\StockCron;

require __DIR__ . '/../../../drupal/tests/modules/drucron_test/src/StockCron.php';

$queue_run = function (int $lease): void {
  $queue = \Drupal::queue('load:q0');
  $worker = \Drupal::service('plugin.manager.queue_worker')->createInstance('load:q0');
  if ($queue instanceof QueueGarbageCollectionInterface) {
    $queue->garbageCollection();
  }
  for ($end = time() + 3; time() < $end && $item = $queue->claimItem($lease);) {
    $worker->processItem($item->data);
    $queue->deleteItem($item);
  }
};

if ($argv[1] === 'add') {
  array_map(\Drupal::queue('load:q0')->createItem(...), json_decode(file_get_contents($argv[2])));
  return;
}
if ($argv[1] === 'retry') {
  $inspector = \Drupal::service(ItemInspector::class);
  echo \Drupal::service(Triage::class)->retry('load:q0', $inspector->choose('load:q0', $inspector->failedIds('load:q0'), TRUE))->done;
  return;
}
if ($argv[1] === 'rescue') {
  \Drupal::service(JobRunner::class)->rescue();
  return;
}
if ($argv[1] === 'stock') {
  $queue_run((int) $argv[2]);
  return;
}
for ($round = 0; $round < 10; $round++) {
  match ($argv[1]) {
    'core' => StockCron::run(),
    'cron' => \Drupal::service('cron')->run(),
    'drain' => \Drupal::service(JobRunner::class)->run(new RunRequest(['queue:load:q0'], scope: Scope::Drain, limits: new QueueLimits(5))),
  };
  usleep(400000);
}
