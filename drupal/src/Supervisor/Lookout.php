<?php

declare(strict_types=1);

namespace Drupal\drucron\Supervisor;

/**
 * Tells the lanes of the items in core's table, as often as is cheap.
 */
final class Lookout {

  /**
   * Six statements a second, and an item is seen well within 250 ms.
   */
  private const GLANCE_INTERVAL = 0.165;

  private const SEARCH_INTERVAL = 2;

  /**
   * When the next look is due.
   */
  public float $nextAt = 0;

  /**
   * When the next search may be.
   */
  private float $nextSearchAt = 0;

  public function __construct(public readonly Backlog $backlog) {}

  /**
   * Looks, if it is time to.
   *
   * @phpstan-param array<\Drupal\drucron\Supervisor\Lane> $lanes
   *
   * @return bool
   *   Whether the database was asked.
   *
   * @throws \Exception
   *   If it is out of reach.
   */
  public function look(array $lanes): bool {
    $now = Pool::now();
    if ($now < $this->nextAt) {
      return FALSE;
    }
    $lanes = array_filter($lanes, fn (Lane $lane): bool => $lane->job['inTable'] && $lane->isWatched());
    $this->nextAt = $now + 1;
    if (!$lanes) {
      return FALSE;
    }
    [$counts, $complete] = $this->backlog->glance();
    foreach ($lanes as $lane) {
      $lane->see($counts[strtolower($lane->job['queue'])] ?? 0, $complete, $now);
    }
    $this->nextAt = $now + self::GLANCE_INTERVAL;
    if (!$complete && $now >= $this->nextSearchAt) {
      $this->search(array_filter($lanes, fn (Lane $lane): bool => $lane->needsLook($now)));
    }
    return TRUE;
  }

  /**
   * Finds items behind the backlog of other queues, in 1% of the time at most.
   *
   * @phpstan-param array<\Drupal\drucron\Supervisor\Lane> $lanes
   */
  private function search(array $lanes): void {
    $started = Pool::now();
    $found = $this->backlog->search(array_values(array_map(fn (Lane $lane): string => $lane->job['queue'], $lanes)));
    foreach ($lanes as $lane) {
      $lane->see((int) in_array($lane->job['queue'], $found, TRUE), FALSE, $started);
    }
    $this->nextSearchAt = $started + min(max(self::SEARCH_INTERVAL, 100 * (Pool::now() - $started)), 60);
  }

}
