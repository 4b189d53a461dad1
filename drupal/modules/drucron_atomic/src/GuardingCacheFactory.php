<?php

declare(strict_types=1);

namespace Drupal\drucron_atomic;

use Drupal\Core\Cache\CacheBackendInterface;
use Drupal\Core\Cache\CacheFactoryInterface;
use Drupal\Core\Cache\DatabaseBackend;
use Drupal\Core\Cache\MemoryBackend;
use Drupal\Core\Cache\NullBackend;

/**
 * Guards the cache bins that outlast a process but do not roll back.
 */
final class GuardingCacheFactory implements CacheFactoryInterface {

  public function __construct(private readonly CacheFactoryInterface $factory) {}

  /**
   * {@inheritdoc}
   */
  public function get($bin): CacheBackendInterface {
    $backend = $this->factory->get($bin);
    $isSafe = $backend instanceof DatabaseBackend || $backend instanceof MemoryBackend || $backend instanceof NullBackend;
    return $isSafe ? $backend : new GuardedBackend($backend);
  }

}
