<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\LockService;
use Drupal\Core\Lock\LockBackendInterface;

/**
 * The lock "cron" on a site that has replaced the lock service.
 */
final class CronLock implements LockService {

  public function __construct(private readonly LockBackendInterface $lock) {}

  /**
   * {@inheritdoc}
   */
  public function acquire(float $lifetime): bool {
    return (bool) $this->lock->acquire('cron', $lifetime);
  }

  /**
   * {@inheritdoc}
   */
  public function release(): void {
    $this->lock->release('cron');
  }

}
