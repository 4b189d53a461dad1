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

  public function __construct(
    // Either "drucron"; or "stock" for anything else in the semaphore table; or
    // "service" for anything else in a lock service that tells no more.
    public readonly string $kind,
    // Of its row in the semaphore table.
    public readonly ?string $value = NULL,
    // Unix time.
    public readonly ?float $expires = NULL,
  ) {}

}
