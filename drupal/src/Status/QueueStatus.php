<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

/**
 * Where a queue or a backlog stands. NULL is what its backend does not tell.
 */
final class QueueStatus {

  public function __construct(
    public readonly string $id,
    public readonly string $name,
    // Items that wait for a worker; of another backend, all that it counts.
    public readonly ?int $ready,
    // Items that a drucron process holds.
    public readonly ?int $leased,
    // Items that come back later, or that another consumer holds.
    public readonly ?int $delayed,
    public readonly int $aside,
    // Items whose last delivery failed, and that will be tried again.
    public readonly int $failing,
    // The failures of the worst of those.
    public readonly int $mostAttempts,
    // In seconds, of the items that are not set aside.
    public readonly ?int $oldestAge,
    // The Unix time from which the first ready item has waited.
    public readonly ?int $readySince,
    // The Unix time at which a recent run that finished an item ended.
    public readonly ?int $lastSuccess,
    // Items finished per second: now, or else lately, between runs too.
    public readonly ?float $rate,
    // For the ready and leased items, unless the queue grows.
    public readonly ?float $secondsToDrain,
    // The evidence that the queue only grows.
    public readonly ?string $growth,
    public readonly ?StoreKind $store,
    public readonly string $storeReason,
    // Why its items could not be counted.
    public readonly ?string $error,
    // Items that have failed for good, where a backlog's module keeps those.
    public readonly ?int $failed = NULL,
    // The error of the latest of them.
    public readonly ?string $lastError = NULL,
    // When it was counted, if not now, and whether it may have changed since.
    public readonly ?int $counted = NULL,
    public readonly bool $isEstimate = FALSE,
  ) {}

}
