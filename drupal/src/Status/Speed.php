<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

/**
 * How fast a queue or a backlog goes while it is being worked.
 */
final class Speed {

  /**
   * The most seconds between two turns of one stretch of work.
   */
  private const LONGEST_GAP = 15;

  /**
   * Items per second over the stretch of work that reaches up to now, or NULL.
   *
   * A short run has emptied the queue, so the time after it was idle. After a
   * longer one, other jobs may have had their turns, and that time counts.
   *
   * @phpstan-param list<\Drupal\drucron\Status\Entry> $runs
   *   The newest first.
   * @phpstan-param array<\Drupal\drucron\Status\Process> $processes
   *   Those that are working it.
   */
  public static function now(array $runs, array $processes, float $now): ?float {
    $ages = array_column($processes, 'jobAge');
    $start = $now - max([0, ...$ages]);
    $stretch = [];
    foreach ($runs as $run) {
      if ($start - $run->started - $run->seconds <= min(1 + 3 * $run->seconds, self::LONGEST_GAP)) {
        $start = min($start, $run->started);
        $stretch[] = $run;
      }
    }
    $seconds = array_sum(array_column($stretch, 'seconds'));
    $told = array_filter($processes, fn (Process $process): bool => $process->done > 0);
    $done = array_sum(array_column($stretch, 'succeeded')) + array_sum(array_column($told, 'done'));
    $doneIn = $seconds + array_sum(array_map(fn (Process $process): float => $process->jobTime - $process->busyFor, $told));
    // The speed of one process, times how many have been at work on average.
    return $done > 0 && $doneIn > 0 && $now > $start ? $done / $doneIn * ($seconds + array_sum($ages)) / ($now - $start) : NULL;
  }

}
