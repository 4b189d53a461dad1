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
   * Takes Soak::$faults, and the spans in which items were run again.
   */
  public function __construct(private readonly array $faults, private readonly array $retries) {}

  /**
   * The seconds of each part. A moment counts for the first part that fits.
   */
  public function parts(int $death, int $noticed, int $restart): array {
    $spans = fn (array $kinds): array => array_map(
      fn (array $fault): array => [$fault['from'], $fault['until']],
      array_filter($this->faults, fn (array $fault): bool => in_array($fault['kind'], $kinds, TRUE)),
    );
    $causes = array_map(fn (array $all): array => array_filter($all, fn (array $span): bool => $span[1] > $death && $span[0] < $restart), [
      'database out' => $spans(self::OUTAGES),
      'death not yet noticed' => [[$death, $noticed]],
      'behind other retries' => $this->retries,
      'a process frozen' => $spans(['freeze']),
      'other' => [[$death, $restart]],
    ]);
    $parts = array_fill_keys(array_keys($causes), 0.0);
    for ($time = $death; $time < $restart; $time += self::STEP) {
      $fitting = array_filter($causes, fn (array $all): bool => (bool) array_filter($all, fn (array $span): bool => $span[0] <= $time && $time < $span[1]));
      $parts[array_key_first($fitting)] += min(self::STEP, $restart - $time) / 1e9;
    }
    return $parts;
  }

}
