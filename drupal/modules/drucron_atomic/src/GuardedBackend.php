<?php

declare(strict_types=1);

namespace Drupal\drucron_atomic;

use Drupal\Component\Datetime\Time;
use Drupal\Core\Cache\Cache;
use Drupal\Core\Cache\CacheBackendInterface;
use Drupal\Core\Cache\CacheTagsInvalidatorInterface;
use Drupal\Core\Cache\MemoryBackend;

/**
 * A cache bin, as in Redis or APCu, that never gets what is not committed.
 *
 * During an atomic queue's transaction, changes stay in this process. At its
 * end the changed entries are removed from the bin. They are not written
 * there, as another process may have made them stale by then.
 */
final class GuardedBackend implements CacheBackendInterface, CacheTagsInvalidatorInterface {

  /**
   * The bins that the open transaction has changed, or NULL outside of one.
   *
   * @var array<int, self>|null
   */
  private static ?array $changedBins = NULL;

  /**
   * What the transaction has set.
   */
  private ?MemoryBackend $uncommitted = NULL;

  /**
   * By cache id: TRUE if it was deleted or invalidated, FALSE if only set.
   *
   * @var array<string, bool>
   */
  private array $changed = [];

  /**
   * Whether the transaction has emptied the bin.
   */
  private bool $isEmptied = FALSE;

  public function __construct(private readonly CacheBackendInterface $bin) {}

  /**
   * When a transaction begins.
   */
  public static function hold(): void {
    self::$changedBins = [];
  }

  /**
   * Before the commit. Redis would put a delete off until after it.
   */
  public static function prepare(): void {
    foreach (self::$changedBins ?? [] as $backend) {
      $backend->expel($backend->bin->invalidateMultiple(...));
    }
  }

  /**
   * After the transaction: other processes may have cached the old data again.
   *
   * Also after a rollback, as a commit without an answer looks like one.
   */
  public static function release(): void {
    $backends = self::$changedBins ?? [];
    self::$changedBins = NULL;
    foreach ($backends as $backend) {
      $backend->expel($backend->bin->deleteMultiple(...));
      $backend->uncommitted = NULL;
      $backend->changed = [];
      $backend->isEmptied = FALSE;
    }
  }

  /**
   * {@inheritdoc}
   */
  public function get($cid, $allow_invalid = FALSE) {
    return ($this->isEmptied || isset($this->changed[$cid]) ? $this->uncommitted : $this->bin)?->get($cid, $allow_invalid) ?? FALSE;
  }

  /**
   * {@inheritdoc}
   *
   * @phpstan-param array<mixed> $cids
   * @phpstan-return array<object>
   */
  public function getMultiple(&$cids, $allow_invalid = FALSE) {
    if ($this->uncommitted === NULL) {
      return $this->bin->getMultiple($cids, $allow_invalid);
    }
    $unchanged = $this->isEmptied ? [] : array_filter($cids, fn (int|string $cid): bool => !isset($this->changed[$cid]));
    $all = $cids;
    $found = $this->uncommitted->getMultiple($all, $allow_invalid) + ($unchanged ? $this->bin->getMultiple($unchanged, $allow_invalid) : []);
    $cids = array_diff($cids, array_keys($found));
    return $found;
  }

  /**
   * {@inheritdoc}
   *
   * @phpstan-param array<string> $tags
   */
  public function set($cid, $data, $expire = Cache::PERMANENT, array $tags = []): void {
    $this->change([$cid], FALSE)->set($cid, $data, $expire, $tags);
  }

  /**
   * {@inheritdoc}
   *
   * @phpstan-param array<array<string, mixed>> $items
   */
  public function setMultiple(array $items): void {
    $this->change(array_keys($items), FALSE)->setMultiple($items);
  }

  /**
   * {@inheritdoc}
   */
  public function delete($cid): void {
    $this->change([$cid], TRUE)->delete($cid);
  }

  /**
   * {@inheritdoc}
   *
   * @phpstan-param array<string> $cids
   */
  public function deleteMultiple(array $cids): void {
    $this->change($cids, TRUE)->deleteMultiple($cids);
  }

  /**
   * {@inheritdoc}
   */
  public function deleteAll(): void {
    $this->change([], TRUE)->deleteAll();
    $this->isEmptied = self::$changedBins !== NULL;
  }

  /**
   * {@inheritdoc}
   */
  public function invalidate($cid): void {
    $this->change([$cid], TRUE)->invalidate($cid);
  }

  /**
   * {@inheritdoc}
   */
  public function invalidateMultiple(array $cids): void {
    $this->change($cids, TRUE)->invalidateMultiple($cids);
  }

  /**
   * {@inheritdoc}
   */
  public function invalidateAll(): void {
    // Drupal 12's backends have only this.
    $this->deleteAll();
  }

  /**
   * {@inheritdoc}
   */
  public function invalidateTags(array $tags): void {
    $this->uncommitted?->invalidateTags($tags);
    if ($this->bin instanceof CacheTagsInvalidatorInterface) {
      $this->bin->invalidateTags($tags);
    }
  }

  /**
   * {@inheritdoc}
   */
  public function garbageCollection(): void {
    $this->bin->garbageCollection();
  }

  /**
   * {@inheritdoc}
   */
  public function removeBin(): void {
    $this->bin->removeBin();
  }

  /**
   * Passes on what a backend has beyond Drupal's interface.
   *
   * @phpstan-param array<mixed> $arguments
   */
  public function __call(string $method, array $arguments): mixed {
    return $this->bin->$method(...$arguments);
  }

  /**
   * Where a change of some entries goes.
   *
   * @phpstan-param array<int|string> $cids
   */
  private function change(array $cids, bool $isRemoval): CacheBackendInterface {
    if (self::$changedBins === NULL) {
      return $this->bin;
    }
    self::$changedBins[spl_object_id($this)] = $this;
    foreach ($cids as $cid) {
      $this->changed[$cid] = $isRemoval || ($this->changed[$cid] ?? FALSE);
    }
    return $this->uncommitted ??= new MemoryBackend(new Time());
  }

  /**
   * Takes the changed entries out of the bin.
   */
  protected function expel(\Closure $remove): void {
    if ($this->isEmptied) {
      $this->bin->deleteAll();
      return;
    }
    // Most sets follow a miss, and any removal would cost every host its APCu.
    $set = array_map(strval(...), array_keys($this->changed, FALSE, TRUE));
    $stale = [...array_keys($this->changed, TRUE, TRUE), ...array_keys($set ? $this->bin->getMultiple($set, TRUE) : [])];
    if ($stale) {
      $remove(array_map(strval(...), $stale));
    }
  }

}
