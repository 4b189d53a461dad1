<?php

/**
 * @file
 * Queues $argv[1] numbers, runs cron, checks it, and prints items a second.
 *
 * With $argv[2], so many workers do the work, in processes of their own.
 */

declare(strict_types=1);

use Drupal\drucron\Job\JobSettings;
use Drupal\drucron_demo\Plugin\QueueWorker\Adder;

$total = (int) $argv[1];
$queue = \Drupal::queue('drucron_demo');
$queue->deleteQueue();
// The first item makes the table, which cannot be done in a transaction.
$queue->createItem(1);
$transaction = \Drupal::database()->startTransaction();
for ($number = 2; $number <= $total; $number++) {
  $queue->createItem($number);
}
unset($transaction);

if (isset($argv[2])) {
  \Drupal::service(JobSettings::class)->save('queue:drucron_demo', ['concurrency' => $argv[2]]);
  $start = hrtime(TRUE);
  $console = \Drupal::service('extension.list.module')->getPath('drucron') . '/bin/drucron';
  $arguments = ['--uri=http://localhost', 'drucron:run', "--workers=$argv[2]"];
  proc_close(proc_open([PHP_BINARY, $console, ...$arguments], [1 => STDERR], $pipes, \Drupal::root()));
  if ($queue->numberOfItems() !== 0) {
    throw new \RuntimeException('The workers have left items.');
  }
  printf("%d\n", $total / (hrtime(TRUE) - $start) * 1e9);
  return;
}

$width = 40;
$drawn = 0;
Adder::$progress = static function (int $count) use ($total, $width, &$drawn): void {
  for (; $drawn < intdiv($count * $width, $total); $drawn++) {
    fwrite(STDERR, '#');
  }
};

fwrite(STDERR, '  [');
$start = hrtime(TRUE);
$ran = \Drupal::service('cron')->run();
$seconds = (hrtime(TRUE) - $start) / 1e9;

$done = Adder::$count;
$left = $queue->numberOfItems();
$rate = $done / $seconds;
fprintf(STDERR, "%s]\n", str_repeat(' ', max(0, $width - $drawn)));
fprintf(STDERR, "  %s items in %.2f s (%s a second), %s left\n", number_format($done), $seconds, number_format($rate), number_format($left));

if (!$ran || $done === 0 || $done + $left !== $total || Adder::$sum !== intdiv($done * ($done + 1), 2)) {
  throw new \RuntimeException('Cron did not deliver each item exactly once.');
}
printf("%d\n", max(1, $rate));
