<?php

/**
 * @file
 * Runs the workloads of tools/bench, or with --check only reads its arguments.
 */

declare(strict_types=1);

use Drucron\Tools\CronWorkloads;
use Drucron\Tools\ScaleWorkloads;
use Drucron\Tools\Site;
use Drucron\Tools\SupervisorWorkloads;

require __DIR__ . '/../load/Process.php';
require __DIR__ . '/../load/Site.php';
require __DIR__ . '/../soak/Audit.php';
require __DIR__ . '/CronWorkloads.php';
require __DIR__ . '/ScaleWorkloads.php';
require __DIR__ . '/SupervisorWorkloads.php';

$of_cron = explode(' ', 'empty sparse insert sleep1 sleep10 node http delayed recovered remote idle million large');
$of_scale = ['scale', 'triage'];
$all = [...$of_cron, ...explode(' ', 'turn latency resting buried parallel cores endurance failover'), ...$of_scale];
$rounds = 3;
$chosen = [];
foreach (array_diff(array_slice($argv, 1), ['--check']) as $argument) {
  $word = strtolower(trim($argument));
  if (preg_match('/^--rounds= *([1-9]\d?)$/', $word, $match)) {
    $rounds = (int) $match[1];
  }
  elseif (in_array($word, $all, TRUE)) {
    $chosen[] = $word;
  }
  else {
    fwrite(STDERR, "bench: '$argument' is neither --rounds=1 to 99 nor one of: " . implode(' ', $all) . "\n");
    exit(2);
  }
}
if (in_array('--check', $argv, TRUE)) {
  exit(0);
}

ini_set('memory_limit', '2G');
$site = new Site();
$cron = new CronWorkloads($site, $rounds);
$scale = new ScaleWorkloads($site, $cron);
$supervisor = new SupervisorWorkloads($site, $cron);
printf(
  "Drupal %s, PHP %s, server %s, medians of %d\n",
  $site->run(["$site->dir/script", '-r', 'echo Drupal::VERSION']), PHP_VERSION, $site->query('SELECT VERSION()')->fetchColumn(), $rounds,
);
foreach ($chosen ?: $all as $workload) {
  // A first run leaves no contender to pay for cold caches.
  $site->configure([3600]);
  $cron->once('drucron', NULL, 1);
  printf("%-10s %s\n", $workload, (in_array($workload, $of_cron, TRUE) ? $cron : (in_array($workload, $of_scale, TRUE) ? $scale : $supervisor))->$workload());
}
