<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

/**
 * A queue item as an operator sees it, without its payload.
 */
final class Item {

  /**
   * Constructs an item. Times are Unix seconds.
   *
   * @param string $queue
   *   The queue's name.
   * @param string $id
   *   Its id there.
   * @param string $state
   *   One of ready, leased, delayed, failing, suspect and aside.
   * @param bool $held
   *   Whether a worker may have it in hand, so that it must be left alone.
   * @param int|null $created
   *   NULL on another backend.
   * @param int|null $expire
   *   When its lease or delay ends, or 0; NULL on another backend.
   * @param int $attempts
   *   Failures, deaths included.
   * @param int $deaths
   *   Processes that it has ended.
   * @param int|null $failed
   *   When it last failed.
   * @param string|null $error
   *   How.
   */
  public function __construct(
    public readonly string $queue,
    public readonly string $id,
    public readonly string $state,
    public readonly bool $held,
    public readonly ?int $created,
    public readonly ?int $expire,
    public readonly int $attempts,
    public readonly int $deaths,
    public readonly ?int $failed,
    public readonly ?string $error,
  ) {}

}
