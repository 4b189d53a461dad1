<?php

declare(strict_types=1);

namespace Drupal\drucron_test;

use Drupal\Core\Lock\LockBackendAbstract;

/**
 * Locks outside the database that outlive their holder, as in Redis.
 */
final class OtherLock extends LockBackendAbstract {

  /**
   * {@inheritdoc}
   */
  public function acquire($name, $timeout = 30.0): bool {
    if (!$this->lockMayBeAvailable($name) && $this->read($name)[0] !== $this->getLockId()) {
      return FALSE;
    }
    $this->locks[$name] = TRUE;
    return (bool) file_put_contents($this->file($name), $this->getLockId() . ' ' . (microtime(TRUE) + $timeout));
  }

  /**
   * {@inheritdoc}
   */
  public function lockMayBeAvailable($name): bool {
    return $this->read($name)[1] < microtime(TRUE);
  }

  /**
   * {@inheritdoc}
   */
  public function release($name): void {
    unset($this->locks[$name]);
    if ($this->read($name)[0] === $this->getLockId()) {
      unlink($this->file($name));
    }
  }

  /**
   * {@inheritdoc}
   */
  public function releaseAll($lock_id = NULL): void {
    array_map($this->release(...), array_keys($this->locks));
  }

  /**
   * The holder and the expiry.
   */
  private function read(string $name): array {
    return explode(' ', @file_get_contents($this->file($name)) ?: 'nobody 0');
  }

  /**
   * Where a lock is kept.
   */
  private function file(string $name): string {
    return Stage::current()->directory . '/lock-' . md5($name);
  }

}
