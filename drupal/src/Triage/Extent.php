<?php

declare(strict_types=1);

namespace Drupal\drucron\Triage;

/**
 * What a queue held when an operator was asked about emptying it.
 */
final class Extent {

  /**
   * Constructs an extent.
   *
   * @param int $count
   *   The items in its backend.
   * @param int $lastId
   *   The highest of their ids, where the backend tells.
   * @param list<string> $kept
   *   The ids of the set-aside items that have left their backend.
   * @param int $time
   *   When that was, in Unix seconds.
   */
  public function __construct(
    public readonly int $count,
    public readonly int $lastId,
    public readonly array $kept,
    public readonly int $time,
  ) {}

  /**
   * All items.
   */
  public function total(): int {
    return $this->count + count($this->kept);
  }

}
