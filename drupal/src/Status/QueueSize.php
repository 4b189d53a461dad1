<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\drucron\Queue\TableItems;

/**
 * What one queue or backlog holds. NULL is what its backend does not tell.
 */
final class QueueSize {

  public function __construct(
    public readonly string $name,
    public readonly ?int $total = NULL,
    // The items that are leased or delayed.
    public readonly ?int $held = NULL,
    public readonly ?int $aside = NULL,
    // The Unix time at which the first of them all was created.
    public readonly ?int $oldest = NULL,
    public readonly ?TableItems $items = NULL,
    // Why the queue's class rules out the native store.
    public readonly ?string $whyPortable = NULL,
    // Why the items could not be counted.
    public readonly ?string $error = NULL,
    // The failed items that a backlog's module keeps.
    public readonly ?int $failed = NULL,
    // The error of the latest of them.
    public readonly ?string $lastError = NULL,
    // When it was counted, if not now, and whether it may have changed since.
    public readonly ?int $counted = NULL,
    public readonly bool $isEstimate = FALSE,
  ) {}

  /**
   * The items that wait for a worker; of another backend, all that it counts.
   */
  public function ready(): ?int {
    return $this->total === NULL ? NULL : max($this->total - $this->held - $this->aside, 0);
  }

  /**
   * The oldest item whose expire value is below a bound.
   */
  public function first(int $expireBelow): ?\stdClass {
    return $this->items?->table->rows($this->items->select('created', 'expire')->condition('expire', $expireBelow, '<')->orderBy('created')->range(0, 1))[0] ?? NULL;
  }

  /**
   * When the oldest item that is not set aside was created.
   */
  public function oldestUnlessAside(): ?int {
    $first = $this->aside && $this->total > $this->aside ? $this->first((int) $this->items?->asideFrom()) : NULL;
    return $first === NULL ? ($this->aside ? NULL : $this->oldest) : (int) $first->created;
  }

  /**
   * How many of the items were created after one second, up to another.
   */
  public function countCreated(int $after, int $until): int {
    return (int) $this->items?->select()->condition('created', [$after + 1, $until], 'BETWEEN')->countQuery()->execute()->fetchField();
  }

}
