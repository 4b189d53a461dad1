<?php

declare(strict_types=1);

namespace Drucron\Tools;

/**
 * Breaks down the time from a death to its item's next start.
 */
final class Recovery {

  /**
   * The faults during which the database does not serve some processes.
   */
  private const OUTAGES = ['silent connection', 'table lock', 'restart', 'server crash'];

  /**
   * The nanoseconds between two samples.
   */
  private const STEP = 10000000;

  /**
   * Takes Soak::$faults, the spans of items' later runs, and Audit's rescues.
   */
  public function __construct(private readonly array $faults, private readonly array $retries, private readonly array $rescues) {}

  /**
   * The seconds of each part. A moment counts for the first part that fits.
   */
  public function parts(array $fault, int $restart): array {
    $death = $fault['from'];
    $faults = fn (string ...$kinds): array => array_filter($this->faults, fn (array $other): bool => in_array($other['kind'], $kinds, TRUE));
    $lasting = fn (array $other): array => [$other['from'], $other['until']];
    $unnoticed = fn (array $other): array => [$other['from'], $this->noticed($other)];
    $causes = array_map(fn (array $all): array => array_filter($all, fn (array $span): bool => $span[1] > $death && $span[0] < $restart), [
      'database out' => array_map($lasting, $faults(...self::OUTAGES)),
      'death not yet noticed' => [[$death, $this->noticed($fault) ?: $restart]],
      // It keeps its slot of the queue, or the lock of a cron run.
      'another lost host not yet noticed' => array_map($unnoticed, $faults('lost host')),
      'behind other retries' => $this->retries,
      'a process frozen' => array_map($lasting, $faults('freeze')),
      'other' => [[$death, $restart]],
    ]);
    $parts = array_fill_keys(array_keys($causes), 0.0);
    for ($time = $death; $time < $restart; $time += self::STEP) {
      $fitting = array_filter($causes, fn (array $all): bool => (bool) array_filter($all, fn (array $span): bool => $span[0] <= $time && $time < $span[1]));
      $parts[array_key_first($fitting)] += min(self::STEP, $restart - $time) / 1e9;
    }
    return $parts;
  }

  /**
   * When a fault's process was found dead in a job, or 0.
   */
  private function noticed(array $fault): int {
    return (int) current(array_filter($this->rescues[$fault['process'] % 10 ** 7] ?? [], fn (int $time): bool => $time > $fault['from']));
  }

}
