<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue;

use Drupal\drucron\Text;

/**
 * Where a group stands. Its counts stay as they were when its last item ended.
 */
final class GroupProgress {

  /**
   * All its items.
   */
  public readonly int $total;

  public function __construct(
    public readonly int $id,
    public readonly string $label,
    public readonly GroupState $state,
    public readonly bool $cancelled,
    // Unix times: of its start, and of its newest item or else its end.
    public readonly int $created,
    public readonly int $changed,
    public readonly int $done,
    // Set aside.
    public readonly int $failed,
    public readonly int $discarded,
    // Ready, running, delayed, or to be tried again.
    public readonly int $waiting,
    // At its pace so far, without pauses. NULL until an item has been worked.
    public readonly ?int $secondsLeft,
    // Whether all its waiting items are in paused queues.
    public readonly bool $paused = FALSE,
  ) {
    $this->total = $done + $failed + $discarded + $waiting;
  }

  /**
   * How many items have been worked, such as "31,200 of 50,000".
   */
  public function summary(): string {
    return Text::t('@worked of @total', [
      '@worked' => number_format($this->done + $this->failed),
      '@total' => number_format($this->total),
    ]);
  }

}
