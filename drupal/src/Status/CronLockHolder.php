<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

/**
 * Who has the lock "cron".
 */
final class CronLockHolder {

  /**
   * Core takes the lock for this long, and never extends it.
   */
  public const STOCK_LIFETIME = 900;

  /**
   * Constructs a holder.
   *
   * @param string $kind
   *   Either "drucron"; or "stock" for anything else in the semaphore table; or
   *   "service" for anything else in a lock service that tells no more.
   * @param string|null $value
   *   Of its row in the semaphore table.
   * @param float|null $expires
   *   Unix time.
   */
  public function __construct(
    public readonly string $kind,
    public readonly ?string $value = NULL,
    public readonly ?float $expires = NULL,
  ) {}

}
