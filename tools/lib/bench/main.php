<?php

/**
 * @file
 * Runs the workloads of tools/bench, or with --check only reads its arguments.
 *
 * A workload returns rows of docs/performance.md: the other cells by the first.
 */

declare(strict_types=1);

use Drucron\Tools\CronWorkloads;
use Drucron\Tools\Site;

require __DIR__ . '/../load/Process.php';
require __DIR__ . '/../load/Site.php';
require __DIR__ . '/../soak/Audit.php';
array_map(fn (string $file) => require $file, glob(__DIR__ . '/*Workloads.php'));

// The most important first. Each is a method of the class NAMEWorkloads.
$workloads = [
  'insert' => 'Cron',
  'commits' => 'Cron',
  'node' => 'Cron',
  'latency' => 'Supervisor',
  'idle' => 'Cron',
  'command' => 'Command',
  'cores' => 'Supervisor',
  'recovered' => 'Cron',
  'enqueue' => 'Enqueue',
  'unique' => 'Enqueue',
  'distinct' => 'Enqueue',
  'group' => 'Enqueue',
  'steps' => 'Step',
  'dormant' => 'Step',
  'crowd' => 'Supervisor',
  'breadth' => 'Breadth',
  'empty' => 'Cron',
  'remote' => 'Cron',
  'turn' => 'Supervisor',
  'resting' => 'Supervisor',
  'million' => 'Cron',
  'hundred' => 'Sites',
  'thousand' => 'Sites',
  // These install contributed modules, which would slow the others.
  'waking' => 'Backlog',
  'jobs' => 'Backlog',
  'mails' => 'Backlog',
  'watching' => 'Backlog',
  'indexing' => 'Backlog',
];
// These have no row in the manual, and run only by name.
$others = array_fill_keys(['sleep', 'delayed', 'large'], 'Cron')
  + array_fill_keys(['parallel', 'buried', 'endurance', 'failover'], 'Supervisor');

$options = ['rounds' => 3, 'workers' => 256, 'sites' => 0];
$chosen = [];
foreach (array_slice($argv, 1) as $argument) {
  $word = strtolower(trim($argument));
  if (preg_match('/^--(rounds|workers|sites)= *([1-9]\d{0,2})$/', $word, $match)) {
    $options[$match[1]] = (int) $match[2];
  }
  elseif (isset(($workloads + $others)[$word])) {
    $chosen[$word] = ($workloads + $others)[$word];
  }
  elseif ($word !== '--check' && $word !== '--write') {
    fwrite(STDERR, "bench: '$argument' is not --write, --rounds=N, --workers=N or --sites=N up to 999, nor one of: " . implode(' ', array_keys($workloads + $others)) . "\n");
    exit(2);
  }
}
if (in_array('--check', $argv, TRUE)) {
  exit(0);
}

$write = function (string $label, string $row): void {
  $manual = dirname(__DIR__, 3) . '/docs/performance.md';
  $text = preg_replace_callback('/^' . preg_quote("| $label |", '/') . '.*/m', fn (): string => $row, file_get_contents($manual), -1, $found);
  $found === 1 ? file_put_contents($manual, $text) : fwrite(STDERR, "bench: the manual has $found rows for '$label'.\n");
};

ini_set('memory_limit', '2G');
$site = new Site();
$cron = new CronWorkloads($site, $options['rounds']);
printf(
  "Drupal %s, PHP %s, server %s, medians of %d\n",
  $site->run(["$site->dir/script", '-r', 'echo Drupal::VERSION']), PHP_VERSION, $site->query('SELECT VERSION()')->fetchColumn(), $options['rounds'],
);
$failed = FALSE;
foreach ($chosen ?: $workloads as $workload => $name) {
  $started = time();
  try {
    // A first run leaves no contender to pay for cold caches.
    $site->configure([3600]);
    $cron->once('drucron', NULL, 1);
    $suite = $name === 'Cron' ? $cron : new ("Drucron\\Tools\\{$name}Workloads")($site, $cron);
    $rows = match ($workload) {
      'crowd' => $suite->crowd($options['workers']),
      'hundred' => $suite->hundred($options['sites'] ?: 100),
      'thousand' => $suite->thousand($options['sites'] ?: 1000),
      default => $suite->$workload(),
    };
  }
  catch (\Throwable $e) {
    echo "\n$workload FAILED: {$e->getMessage()}\n";
    $site->stopProcesses();
    $failed = TRUE;
    continue;
  }
  printf("\n%s, in %d s\n", $workload, time() - $started);
  foreach ($rows as $label => $cells) {
    echo $row = "| $label | $cells |", "\n";
    if (isset($workloads[$workload]) && in_array('--write', array_map(strtolower(...), $argv), TRUE)) {
      $write($label, $row);
    }
  }
}
exit((int) $failed);
