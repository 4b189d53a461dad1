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
   * @phpstan-param list<string> $kept
   */
  public function __construct(
    // The items in its backend.
    public readonly int $count,
    // The highest of their ids, where the backend tells.
    public readonly int $lastId,
    // The ids of the set-aside items that have left their backend.
    public readonly array $kept,
    // When that was, in Unix seconds.
    public readonly int $time,
  ) {}

  /**
   * All items.
   */
  public function total(): int {
    return $this->count + count($this->kept);
  }

}
