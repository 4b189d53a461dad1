<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs;

use Drupal\Core\Lock\LockBackendInterface;

/**
 * A lock that is waited for.
 *
 * Where Simplenews finds one of its locks taken, it sends nothing, or never
 * counts what it has sent.
 */
final class WaitingLock implements LockBackendInterface {

  public function __construct(private readonly LockBackendInterface $lock) {}

  /**
   * {@inheritdoc}
   */
  public function acquire($name, $timeout = 30.0): bool {
    // Long enough for the lock of a dead process to lapse.
    for ($until = microtime(TRUE) + $timeout + 1; !$this->lock->acquire($name, $timeout); usleep(5000)) {
      if (microtime(TRUE) > $until) {
        return FALSE;
      }
    }
    return TRUE;
  }

  /**
   * {@inheritdoc}
   */
  public function lockMayBeAvailable($name): bool {
    return $this->lock->lockMayBeAvailable($name);
  }

  /**
   * {@inheritdoc}
   */
  public function wait($name, $delay = 30): bool {
    return $this->lock->wait($name, $delay);
  }

  /**
   * {@inheritdoc}
   */
  public function release($name): void {
    $this->lock->release($name);
  }

  /**
   * {@inheritdoc}
   */
  public function releaseAll($lockId = NULL): void {
    $this->lock->releaseAll($lockId);
  }

  /**
   * {@inheritdoc}
   */
  public function getLockId(): string {
    return $this->lock->getLockId();
  }

}
