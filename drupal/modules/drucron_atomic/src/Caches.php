<?php

declare(strict_types=1);

namespace Drupal\drucron_atomic;

use Drupal\Component\DependencyInjection\Container;
use Drupal\Core\Cache\CacheCollectorInterface;
use Drupal\Core\Cache\CacheTagsChecksumInterface;
use Drupal\Core\Cache\DatabaseCacheTagsChecksum;
use Drupal\Core\Cache\MemoryBackend;
use Drupal\Core\Config\ConfigFactoryInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\Database\DatabaseException;
use Drupal\path_alias\AliasManagerInterface;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Keeps Drupal's caches true to what a transaction has committed.
 */
final class Caches {

  public function __construct(
    private readonly ContainerInterface $services,
    private readonly CacheTagsChecksumInterface $checksums,
    private readonly Connection $database,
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
    $tags = property_exists($checksums, 'delayedTags') ? (new \ReflectionProperty($checksums, 'delayedTags'))->getValue($checksums) : [];
    if ($tags && $checksums instanceof DatabaseCacheTagsChecksum) {
      $this->lockCounters($tags);
      // The counters then commit with the writes, and need no second round.
      $checksums->rootTransactionEndCallback(TRUE);
    }
    elseif ($tags) {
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
   * Lets a deadlock or a timeout be seen, which core's own writes would hide.
   *
   * @phpstan-param array<string> $tags
   */
  private function lockCounters(array $tags): void {
    $query = $this->database->select('cachetags', 'c')->fields('c', ['tag'])->condition('tag', array_values($tags), 'IN')->orderBy('tag');
    $query->forUpdate();
    try {
      $query->execute();
    }
    catch (DatabaseException $e) {
      // Core makes the table with the first tag.
      if ($this->database->schema()->tableExists('cachetags')) {
        throw $e;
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
