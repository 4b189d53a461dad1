<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\LockService;
use Drupal\Core\Lock\LockBackendAbstract;
use Drupal\Core\Lock\LockBackendInterface;
use Drupal\Core\Lock\NullLockBackend;
use Drupal\drucron\Queue\RedisClient;

/**
 * A lock service that keeps its locks somewhere else than the semaphore table.
 */
final class SiteLocks implements LockService {

  /**
   * The seconds that a lock lasts unless whoever takes it says otherwise.
   */
  private const USUAL_LIFETIME = 30;

  /**
   * The service's client, if it is Redis.
   */
  private readonly ?object $redis;

  public function __construct(private readonly LockBackendInterface $lock) {
    $client = $lock instanceof LockBackendAbstract ? (fn (): mixed => get_object_vars($this)['client'] ?? NULL)->call($lock) : NULL;
    $this->redis = is_object($client) && preg_match('/redis|relay/i', $client::class) ? $client : NULL;
  }

  /**
   * {@inheritdoc}
   */
  public function acquire(float $lifetime): bool {
    // The first try extends it, and the second takes it if it was free. The
    // third is for two processes that have got in each other's way.
    $holder = $this->cronHolder();
    foreach ($this->redis === NULL ? [$holder] : [$holder, $holder, $this->cronHolder()] as $trying) {
      if ($trying->acquire('cron', $lifetime)) {
        return TRUE;
      }
    }
    return FALSE;
  }

  /**
   * {@inheritdoc}
   */
  public function release(): void {
    $this->cronHolder()->release('cron');
  }

  /**
   * Whether the service's releaseAll() leaves the lock "cron" alone.
   */
  public function holdsCronApart(): bool {
    return $this->redis !== NULL;
  }

  /**
   * Frees a dead process's locks, or returns the seconds to wait them out.
   */
  public function free(string $lockId): int {
    if ($this->redis === NULL) {
      return $this->lock instanceof NullLockBackend ? 0 : self::USUAL_LIFETIME;
    }
    try {
      for ($cursor = '0'; ($cursor = RedisClient::run($this->redis, 'unlock', [], $cursor, $lockId)) !== '0';);
      return 0;
    }
    catch (\Exception) {
      return self::USUAL_LIFETIME;
    }
  }

  /**
   * In Redis, all drucron processes hold the lock "cron" under one id.
   */
  private function cronHolder(): LockBackendInterface {
    if ($this->redis === NULL) {
      return $this->lock;
    }
    $holder = clone $this->lock;
    (new \ReflectionProperty($holder, 'lockId'))->setValue($holder, 'drucron');
    (new \ReflectionProperty($holder, 'locks'))->setValue($holder, ['cron' => TRUE]);
    return $holder;
  }

}
