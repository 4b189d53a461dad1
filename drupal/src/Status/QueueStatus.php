<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

/**
 * Where a queue stands. NULL is what its backend does not tell.
 */
final class QueueStatus {

  /**
   * Constructs a status.
   *
   * @param string $id
   *   The job id.
   * @param string $name
   *   The queue's name.
   * @param int|null $ready
   *   Items that wait for a worker; of another backend, all that it counts.
   * @param int|null $leased
   *   Items that a drucron process holds.
   * @param int|null $delayed
   *   Items that come back later, or that another consumer holds.
   * @param int $aside
   *   Items that are set aside.
   * @param int $failing
   *   Items whose last delivery failed, and that will be tried again.
   * @param int $mostAttempts
   *   The failures of the worst of those.
   * @param int|null $oldestAge
   *   In seconds, of the items that are not set aside.
   * @param int|null $readySince
   *   The Unix time from which the first ready item has waited.
   * @param int|null $lastSuccess
   *   The Unix time at which a recent run that finished an item ended.
   * @param float|null $rate
   *   Items finished per second lately, the time between runs included.
   * @param float|null $secondsToDrain
   *   For the ready items at that rate, unless the backlog grows.
   * @param string|null $growth
   *   The evidence that the backlog only grows.
   * @param string|null $store
   *   Native or portable.
   * @param string $storeReason
   *   Why.
   * @param string|null $error
   *   Why its items could not be counted.
   */
  public function __construct(
    public readonly string $id,
    public readonly string $name,
    public readonly ?int $ready,
    public readonly ?int $leased,
    public readonly ?int $delayed,
    public readonly int $aside,
    public readonly int $failing,
    public readonly int $mostAttempts,
    public readonly ?int $oldestAge,
    public readonly ?int $readySince,
    public readonly ?int $lastSuccess,
    public readonly ?float $rate,
    public readonly ?float $secondsToDrain,
    public readonly ?string $growth,
    public readonly ?string $store,
    public readonly string $storeReason,
    public readonly ?string $error,
  ) {}

}
