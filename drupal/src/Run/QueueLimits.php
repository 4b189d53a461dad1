<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

/**
 * What a command sets for its queue, in place of the queue's own options.
 */
final class QueueLimits {

  /**
   * Constructs the limits. NULL keeps the queue's own.
   */
  public function __construct(
    // Its working time, in seconds.
    public readonly ?float $budget = NULL,
    // In seconds.
    public readonly ?int $lease = NULL,
    // Successes after which it stops; 0 for no limit.
    public readonly int $items = 0,
    // How many processes may work it at once.
    public readonly ?int $concurrency = NULL,
  ) {}

}
