<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

/**
 * What a command sets for its queue, in place of the queue's own options.
 */
final class QueueLimits {

  /**
   * Constructs the limits. NULL keeps the queue's own.
   *
   * @param float|null $budget
   *   Its working time, in seconds.
   * @param int|null $lease
   *   In seconds.
   * @param int $items
   *   Successes after which it stops; 0 for no limit.
   * @param int|null $concurrency
   *   How many processes may work it at once.
   */
  public function __construct(
    public readonly ?float $budget = NULL,
    public readonly ?int $lease = NULL,
    public readonly int $items = 0,
    public readonly ?int $concurrency = NULL,
  ) {}

}
