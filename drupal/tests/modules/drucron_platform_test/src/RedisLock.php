<?php

declare(strict_types=1);

namespace Drupal\drucron_platform_test;

use Drupal\Core\Lock\LockBackendAbstract;

/**
 * Locks as Redis keys that expire.
 */
final class RedisLock extends LockBackendAbstract {

  private const ACQUIRE = "if (redis.call('get', KEYS[1]) or ARGV[1]) == ARGV[1] then return redis.call('psetex', KEYS[1], ARGV[2], ARGV[1]) end";

  private const RELEASE = "if redis.call('get', KEYS[1]) == ARGV[1] then redis.call('del', KEYS[1]) end";

  public function __construct(protected readonly \Redis $client) {}

  /**
   * {@inheritdoc}
   */
  public function acquire($name, $timeout = 30.0) {
    $this->locks[$name] = TRUE;
    return (bool) $this->client->eval(self::ACQUIRE, ["lock:$name", $this->getLockId(), (int) ceil($timeout * 1000)], 1);
  }

  /**
   * {@inheritdoc}
   */
  public function lockMayBeAvailable($name) {
    return !$this->client->exists("lock:$name");
  }

  /**
   * {@inheritdoc}
   */
  public function release($name) {
    unset($this->locks[$name]);
    $this->client->eval(self::RELEASE, ["lock:$name", $this->getLockId()], 1);
  }

  /**
   * {@inheritdoc}
   */
  public function releaseAll($lockId = NULL) {
    array_map($this->release(...), array_keys($this->locks));
  }

}
