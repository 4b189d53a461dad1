<?php

declare(strict_types=1);

namespace Drupal\drucron_atomic;

use Drupal\Component\DependencyInjection\Container;
use Drupal\Core\Cache\CacheCollectorInterface;
use Drupal\Core\Cache\CacheTagsChecksumInterface;
use Drupal\Core\Cache\DatabaseCacheTagsChecksum;
use Drupal\Core\Cache\MemoryBackend;
use Drupal\Core\Config\ConfigFactoryInterface;
use Drupal\path_alias\AliasManagerInterface;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Keeps Drupal's caches true to what a transaction has committed.
 */
final class Caches {

  public function __construct(
    private readonly ContainerInterface $services,
    private readonly CacheTagsChecksumInterface $checksums,
  ) {}

  /**
   * When a transaction begins.
   */
  public function hold(): void {
    GuardedBackend::hold();
  }

  /**
   * Just before its commit, as the process may not live to see the answer.
   */
  public function prepare(): void {
    GuardedBackend::prepare();
    $checksums = $this->checksums;
    if ($checksums instanceof DatabaseCacheTagsChecksum) {
      // The counters then commit with the writes, and need no second round.
      $checksums->rootTransactionEndCallback(TRUE);
    }
    elseif (property_exists($checksums, 'delayedTags') && $tags = (new \ReflectionProperty($checksums, 'delayedTags'))->getValue($checksums)) {
      (new \ReflectionMethod($checksums, 'doInvalidateTags'))->invoke($checksums, $tags);
    }
  }

  /**
   * When it has ended.
   */
  public function release(bool $committed): void {
    try {
      GuardedBackend::release();
    }
    finally {
      if (!$committed) {
        $this->forget();
      }
    }
  }

  /**
   * Empties the static caches that Drupal has a way to empty.
   *
   * Also where a new process takes over: some are saved when this one ends.
   */
  private function forget(): void {
    foreach ($this->builtServices() as $service) {
      match (TRUE) {
        $service instanceof MemoryBackend => $service->deleteAll(),
        $service instanceof CacheCollectorInterface,
        $service instanceof CacheTagsChecksumInterface,
        $service instanceof ConfigFactoryInterface => $service->reset(),
        $service instanceof AliasManagerInterface => $service->cacheClear(),
        default => NULL,
      };
    }
    @drupal_static_reset();
  }

  /**
   * The services that this process has used so far.
   *
   * @phpstan-return list<mixed>
   */
  private function builtServices(): array {
    $read = fn (string $name): array => array_values((new \ReflectionProperty($this->services, $name))->getValue($this->services));
    return [...$read('services'), ...$read($this->services instanceof Container ? 'privateServices' : 'privates')];
  }

}
