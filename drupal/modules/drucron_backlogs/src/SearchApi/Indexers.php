<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\SearchApi;

use Drupal\Core\KeyValueStore\KeyValueExpirableFactoryInterface;
use Drupal\Core\KeyValueStore\KeyValueStoreExpirableInterface;
use Drupal\Core\Lock\LockBackendInterface;
use Drupal\drucron_backlogs\WaitingLock;
use Drupal\search_api\IndexInterface;

/**
 * Has an index's backlog make way for people, and for requests that index.
 *
 * The backlog never takes the index's own lock, as Search API's command and
 * form refuse to start while that is held.
 */
final class Indexers {

  /**
   * The seconds for which a sign holds if its process never takes it back.
   */
  private const LIFETIME = 60;

  /**
   * Who is about to index what.
   */
  private readonly KeyValueStoreExpirableInterface $signs;

  public function __construct(KeyValueExpirableFactoryInterface $keyValue, private readonly LockBackendInterface $lock) {
    $this->signs = $keyValue->get('drucron_backlogs.indexers');
  }

  /**
   * Runs a backlog's batch, unless someone else is indexing. Says whether.
   */
  public function unlessBusy(IndexInterface $index, \Closure $batch): bool {
    $name = self::key((string) $index->id());
    try {
      $isFree = $this->lock->acquire($name, self::LIFETIME) && !$this->signs->has($name) && $this->lock->lockMayBeAvailable($index->getLockId());
      $isFree && $batch();
      return $isFree;
    }
    finally {
      $this->lock->release($name);
    }
  }

  /**
   * Keeps the backlog from an index, and waits for its batch to end.
   */
  public function beginByHand(string $index): void {
    $this->signs->setWithExpire($name = self::key($index), TRUE, self::LIFETIME);
    (new WaitingLock($this->lock))->acquire($name, self::LIFETIME / 3);
    $this->lock->release($name);
  }

  /**
   * Keeps the backlog from items that this process will index when it ends.
   *
   * @phpstan-param array<string> $items
   */
  public function reserve(string $index, array $items): void {
    $this->signs->setMultipleWithExpire(array_fill_keys(self::keys($index, $items), TRUE), self::LIFETIME);
  }

  /**
   * Leaves items to the backlog again, or with '' the index.
   *
   * @phpstan-param array<string> $items
   */
  public function end(string $index, array $items = ['']): void {
    $this->signs->deleteMultiple(self::keys($index, $items));
  }

  /**
   * Those of some items that no process has reserved.
   *
   * @phpstan-param array<string> $items
   * @phpstan-return array<string>
   */
  public function unreserved(string $index, array $items): array {
    $keys = self::keys($index, $items);
    return array_diff_key($items, array_intersect($keys, array_keys($this->signs->getMultiple($keys))));
  }

  /**
   * The names of the signs for some items.
   *
   * @phpstan-param array<string> $items
   * @phpstan-return array<string>
   */
  private static function keys(string $index, array $items): array {
    return array_map(fn (string $item): string => self::key($index, $item), $items);
  }

  /**
   * The name of the sign for an item, or of the sign and lock for an index.
   */
  private static function key(string $index, string $item = ''): string {
    return 'drucron_backlogs.' . md5("$index $item");
  }

}
