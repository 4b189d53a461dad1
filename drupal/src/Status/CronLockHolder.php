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
    public readonly HolderKind $kind,
    // Of its row in the semaphore table.
    public readonly ?string $value = NULL,
    // Unix time.
    public readonly ?float $expires = NULL,
  ) {}

}
