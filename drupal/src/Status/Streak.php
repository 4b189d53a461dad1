<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

/**
 * A job's latest runs, as far back as they have all failed.
 */
final class Streak {

  /**
   * The first failures of items, with no success, that make an outage.
   */
  private const OUTAGE = 10;

  /**
   * Constructs a streak. Times are Unix seconds.
   */
  private function __construct(
    public readonly int $runs = 0,
    // When the first of them started.
    public readonly ?int $since = NULL,
    // Since when every item of a queue has failed, if that is many.
    public readonly ?int $outageSince = NULL,
  ) {}

  /**
   * Reads a job's history.
   *
   * @param list<\Drupal\drucron\Status\Entry> $history
   *   The newest first.
   */
  public static function of(array $history): self {
    $runs = $items = 0;
    $since = $outageSince = NULL;
    $allFail = ($history[0] ?? NULL)?->succeeded === 0;
    for (; ($history[$runs] ?? NULL)?->outcome->isFailure(); $runs++) {
      $run = $history[$runs];
      $since = (int) $run->started;
      // The outage may have begun in the middle of a run.
      [$items, $outageSince] = $allFail ? [$items + $run->failed - $run->isolated, $since] : [$items, $outageSince];
      $allFail = $allFail && $run->succeeded === 0;
    }
    return new self($runs, $since, $items >= self::OUTAGE ? $outageSince : NULL);
  }

}
