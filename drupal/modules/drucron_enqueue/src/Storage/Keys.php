<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue\Storage;

use Drupal\drucron\Job\Job;

/**
 * Which item has each key.
 *
 * Nothing is written when an item starts or ends, so any consumer will do:
 * whether a key is taken is read from the item's own row.
 */
final class Keys {

  public function __construct(private readonly Sql $sql) {}

  /**
   * What stands for a key of a queue. It is never a number.
   */
  public function hash(string $queue, string $key): string {
    return 'k' . substr(hash('sha256', "$queue\0$key"), 0, 39);
  }

  /**
   * Locks a chunk's keys until the commit, and finds the items that have them.
   *
   * With $hold, those items cannot start until then either, or they would
   * miss what the caller's transaction has changed.
   *
   * @phpstan-return array<string, \stdClass>
   *   By hash, the item_id and created of each item that is waiting.
   */
  public function take(Chunk $chunk, bool $hold): array {
    $hashes = array_map(fn (int|string $hash): string => "'$hash'", array_keys($chunk->payloads));
    // In one order, so that two chunks cannot wait for each other.
    sort($hashes);
    $this->sql->upsert('drucron_key', ['key_hash'], [], $hashes);
    $query = "SELECT * FROM {drucron_key} {$this->sql->byPrimaryKey()} WHERE key_hash IN (" . implode(', ', $hashes) . ')';
    $seen = array_column($this->sql->rows($query), NULL, 'key_hash');
    $waiting = $this->waiting($chunk, $seen, '');
    if (!$hold) {
      return $waiting;
    }
    // The caller's snapshot may be an old one. But a locking read of an item
    // that is long gone would lock the gap, into which others must insert.
    $current = array_column($this->sql->rows("$query {$this->sql->forUpdate()}"), NULL, 'key_hash');
    $mayWait = fn (\stdClass $key): bool => isset($waiting[$key->key_hash]) || $key != ($seen[$key->key_hash] ?? NULL);
    // A locked item is being claimed. To wait for that could end in a deadlock.
    return $this->waiting($chunk, array_filter($current, $mayWait), $this->sql->forUpdateUnlessLocked());
  }

  /**
   * Gives keys that were taken to new items.
   *
   * @phpstan-param array<int|string, int> $ids
   */
  public function assign(Chunk $chunk, array $ids): void {
    $rows = array_map(fn (int|string $hash, int $id): string => "'$hash', $id, $chunk->created, $chunk->expire", array_keys($ids), $ids);
    $this->sql->upsert('drucron_key', ['key_hash'], ['item_id', 'created', 'expire'], $rows);
  }

  /**
   * Forgets the keys whose items are gone.
   */
  public function prune(): void {
    $query = 'SELECT k.key_hash, k.item_id FROM {drucron_key} k WHERE k.key_hash > :after AND NOT EXISTS (SELECT 1 FROM {queue} q WHERE q.item_id = k.item_id) ORDER BY k.key_hash LIMIT 400';
    for ($after = ''; $keys = $this->sql->rows($query, [':after' => $after]); $after = end($keys)->key_hash) {
      $this->sql->atomically(fn () => $this->deleteUnused(array_column($keys, 'item_id', 'key_hash')));
    }
  }

  /**
   * Deletes keys that still have these items, and waits for no caller.
   *
   * @phpstan-param array<string, int|string> $items
   */
  private function deleteUnused(array $items): void {
    $query = "SELECT key_hash, item_id FROM {drucron_key} {$this->sql->byPrimaryKey()} WHERE key_hash IN (:hashes[]) {$this->sql->forUpdateUnlessLocked()}";
    $locked = array_column($this->sql->rows($query, [':hashes[]' => array_keys($items)]), 'item_id', 'key_hash');
    $unused = array_keys(array_intersect_assoc($locked, $items));
    // MySQL would walk a small table, and so meet the locked rows again.
    $delete = $this->sql->dialect === 'mysql' ? 'DELETE k FROM {drucron_key} k FORCE INDEX (PRIMARY)' : 'DELETE FROM {drucron_key}';
    if ($unused) {
      $this->sql->database->query("$delete WHERE key_hash IN (:hashes[])", [':hashes[]' => $unused]);
    }
  }

  /**
   * Those of some keys whose items are certain not to be running or set aside.
   *
   * @phpstan-param array<string, \stdClass> $keys
   * @phpstan-return array<string, \stdClass>
   */
  private function waiting(Chunk $chunk, array $keys, string $lock): array {
    $ids = implode(', ', array_filter(array_column($keys, 'item_id')));
    $query = "SELECT item_id, created, expire FROM {queue} {$this->sql->byPrimaryKey()} WHERE item_id IN ($ids) AND name = :name $lock";
    $items = $ids === '' ? [] : array_column($this->sql->rows($query, [':name' => $chunk->queue]), NULL, 'item_id');
    $waiting = [];
    foreach ($keys as $hash => $key) {
      $item = $items[$key->item_id] ?? NULL;
      // Core's table does not tell a lease from a delay.
      if ($item !== NULL && $item->created <= $key->created && ((int) $item->expire === 0 || $item->expire === $key->expire || $this->awaitsRetry($chunk, $item))) {
        $waiting[$hash] = $key;
      }
    }
    return $waiting;
  }

  /**
   * Whether an item failed or asked for a delay, and was not claimed since.
   */
  private function awaitsRetry(Chunk $chunk, \stdClass $item): bool {
    $job = Job::QUEUE_PREFIX . $chunk->queue;
    return $item->expire >= $chunk->created && $this->sql->rows(
      "SELECT 1 FROM {drucron_failure} WHERE job = :job AND item = :item AND state IN ('failing', 'delayed') AND fingerprint LIKE :created AND due >= $item->expire",
      [':job' => $job, ':item' => (string) $item->item_id, ':created' => "$item->created:%"],
    );
  }

}
