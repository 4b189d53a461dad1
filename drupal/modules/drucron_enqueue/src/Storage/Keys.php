<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue\Storage;

use Drupal\Core\Cache\CacheBackendInterface;
use Drupal\drucron\Database\Transactions;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\Expire;

/**
 * Which item has each key.
 *
 * Nothing is written when an item starts or ends, so any consumer will do:
 * whether a key is taken is read from the item's own row.
 */
final class Keys {

  /**
   * The bytes of a key that fit into the column without a hash.
   */
  private const LONGEST_PLAIN = 14;

  /**
   * The keys that pruning may look at for each second that passes.
   */
  private const PRUNED_A_SECOND = 2000;

  private const NEXT_PRUNING = 'drucron_enqueue:next_pruning';

  /**
   * The columns that describe a key's item.
   */
  private const ITEM = ['item_id', 'created', 'expire', 'group_id'];

  public function __construct(
    private readonly Sql $sql,
    private readonly SharedItems $shared,
    private readonly CacheBackendInterface $cache,
  ) {}

  /**
   * What stands for a key of a queue. It is never a number.
   */
  public function hash(string $queue, string $key): string {
    // Keys such as ids mostly come in order, which an index is fastest at.
    return strlen($key) <= self::LONGEST_PLAIN
      ? 'p' . substr(md5($queue), 0, 10) . dechex(strlen($key)) . bin2hex($key)
      : 'k' . substr(hash('sha256', "$queue\0$key"), 0, 39);
  }

  /**
   * Locks a chunk's keys until the commit, and finds the items that have them.
   *
   * Those that wait are locked too. So they see what the caller's transaction
   * has changed, and no group is cancelled without knowing of this request.
   *
   * @phpstan-return array{array<string, \stdClass>, array<string, int|string>}
   *   By hash: the keys whose items wait, and the ids of set-aside items.
   */
  public function take(Chunk $chunk, bool $isCallersTransaction): array {
    $hashes = self::hashes($chunk);
    $this->sql->upsert('drucron_key', ['key_hash'], [], $hashes);
    $query = $this->select($hashes);
    $seen = array_column($this->sql->rows($query), NULL, 'key_hash');
    // A locked item is being claimed or cancelled, or runs in an atomic queue's
    // transaction. To wait for that could end in a deadlock.
    $lock = $this->sql->forUpdateUnlessLocked();
    // A locking read of an item that is long gone may lock the gap, into which
    // others must insert. And a caller must not keep a running item locked.
    $locksAll = !$isCallersTransaction && !Transactions::haveSnapshots($this->sql->database);
    $items = $this->items($chunk, $seen, $locksAll ? $lock : '');
    $waiting = $this->waiting($chunk, $seen, $items);
    $setAside = array_filter(array_column($seen, 'item_id', 'key_hash'), fn (int|string $id): bool => !empty($items[$id]->is_aside));
    if ($locksAll) {
      return [$waiting, $setAside];
    }
    // The caller's snapshot may be an old one.
    $current = $isCallersTransaction ? array_column($this->sql->rows("$query {$this->sql->forUpdate()}"), NULL, 'key_hash') : $seen;
    $mayWait = array_filter($current, fn (\stdClass $key): bool => isset($waiting[$key->key_hash]) || $key != ($seen[$key->key_hash] ?? NULL));
    return [$this->waiting($chunk, $mayWait, $this->items($chunk, $mayWait, $lock)), $setAside];
  }

  /**
   * Gives keys that were taken to new items.
   *
   * @phpstan-param array<int|string, int> $ids
   */
  public function assign(Chunk $chunk, array $ids): void {
    $this->sql->upsert('drucron_key', ['key_hash'], self::ITEM, self::rows($chunk, $ids));
  }

  /**
   * Whether none of a chunk's keys is known, as far as can be seen.
   */
  public function areNew(Chunk $chunk): bool {
    $hashes = self::hashes($chunk);
    // One step in the index mostly settles it.
    $first = $this->sql->rows("SELECT key_hash FROM {drucron_key} WHERE key_hash BETWEEN $hashes[0] AND " . end($hashes) . ' ORDER BY key_hash LIMIT 1')[0]->key_hash ?? NULL;
    return $first === NULL || (!isset($chunk->payloads[$first]) && !$this->sql->rows($this->select($hashes) . ' LIMIT 1'));
  }

  /**
   * Takes such keys and gives them to new items, in one write.
   *
   * @phpstan-param non-empty-array<int|string, int> $ids
   * @phpstan-return array<int|string, int>
   *   Those of the ids whose keys another process has taken meanwhile.
   */
  public function assignNew(Chunk $chunk, array $ids): array {
    // In the order of take(), so that two chunks cannot wait for each other.
    ksort($ids, SORT_STRING);
    $added = $this->sql->insertMissing('drucron_key', ['key_hash', ...self::ITEM], self::rows($chunk, $ids));
    return $added === count($ids) ? [] : array_diff_assoc($ids, array_column($this->sql->rows($this->select(self::hashes($chunk))), 'item_id', 'key_hash'));
  }

  /**
   * Forgets the keys whose items are gone. The more are left, the less often.
   */
  public function prune(int $now): void {
    if ($now < ($this->cache->get(self::NEXT_PRUNING)->data ?? 0)) {
      return;
    }
    $query = 'SELECT k.key_hash, k.item_id FROM {drucron_key} k WHERE k.key_hash > :after AND NOT EXISTS (SELECT 1 FROM {queue} q WHERE q.item_id = k.item_id) ORDER BY k.key_hash LIMIT 400';
    for ($after = ''; $keys = $this->sql->rows($query, [':after' => $after]); $after = end($keys)->key_hash) {
      $this->sql->atomically(fn () => $this->deleteUnused(array_column($keys, 'item_id', 'key_hash')));
    }
    $this->shared->prune();
    $rest = intdiv((int) $this->sql->rows('SELECT COUNT(*) AS n FROM {drucron_key}')[0]->n, self::PRUNED_A_SECOND);
    if ($rest > 0) {
      $this->cache->set(self::NEXT_PRUNING, $now + $rest);
    }
  }

  /**
   * A chunk's hashes as SQL, sorted, so that no two chunks wait for each other.
   *
   * @phpstan-return list<string>
   */
  private static function hashes(Chunk $chunk): array {
    $hashes = array_map(fn (int|string $hash): string => "'$hash'", array_keys($chunk->payloads));
    sort($hashes, SORT_STRING);
    return $hashes;
  }

  /**
   * The query for the rows of some hashes.
   *
   * @phpstan-param list<string> $hashes
   */
  private function select(array $hashes): string {
    return "SELECT * FROM {drucron_key} {$this->sql->byPrimaryKey()} WHERE key_hash IN (" . implode(', ', $hashes) . ')';
  }

  /**
   * The values of the rows that give keys to items.
   *
   * @phpstan-param array<int|string, int> $ids
   * @phpstan-return list<string>
   */
  private static function rows(Chunk $chunk, array $ids): array {
    return array_map(fn (int|string $hash, int $id): string => "'$hash', $id, $chunk->created, $chunk->expire, $chunk->group", array_keys($ids), $ids);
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
    if ($unused) {
      $this->sql->database->query($this->sql->deleteByPrimaryKey('drucron_key') . ' WHERE key_hash IN (:hashes[])', [':hashes[]' => $unused]);
    }
  }

  /**
   * The items of some keys, by id. $lock is the query's last clause.
   *
   * @phpstan-param array<string, \stdClass> $keys
   * @phpstan-return array<int|string, \stdClass>
   */
  private function items(Chunk $chunk, array $keys, string $lock): array {
    $ids = array_filter(array_column($keys, 'item_id'));
    $query = 'SELECT item_id, created, expire, CASE WHEN ' . Expire::isAsideSql('q.expire') . " THEN 1 END AS is_aside FROM {queue} q {$this->sql->byPrimaryKey()} WHERE item_id IN ({$this->sql->numbers($ids)}) AND name = :name $lock";
    return $ids ? array_column($this->sql->rows($query, [':name' => $chunk->queue]), NULL, 'item_id') : [];
  }

  /**
   * Those of some keys whose items are certain not to be running or set aside.
   *
   * @phpstan-param array<string, \stdClass> $keys
   * @phpstan-param array<int|string, \stdClass> $items
   * @phpstan-return array<string, \stdClass>
   */
  private function waiting(Chunk $chunk, array $keys, array $items): array {
    $retries = $this->awaitingRetry($chunk, $items);
    return array_filter($keys, function (\stdClass $key) use ($chunk, $items, $retries): bool {
      $item = $items[$key->item_id] ?? NULL;
      return $item !== NULL && $item->created <= $key->created && match (Expire::of((int) $item->expire, $chunk->created)) {
        // Others must not depend on a hook, which may hang.
        Expire::Held => (int) $item->expire === $chunk->expire,
        // Core's table does not tell a lease from a delay.
        default => (int) $item->expire === 0 || $item->expire === $key->expire || isset($retries[$item->item_id]),
      };
    });
  }

  /**
   * The items that failed or asked for a delay, and were not claimed since.
   *
   * @phpstan-param array<int|string, \stdClass> $items
   * @phpstan-return array<int|string, \stdClass>
   */
  private function awaitingRetry(Chunk $chunk, array $items): array {
    $ids = array_keys(array_filter($items, fn (\stdClass $item): bool => $item->expire >= $chunk->created));
    if (!$ids) {
      return [];
    }
    $job = Job::QUEUE_PREFIX . $chunk->queue;
    $records = $this->sql->rows("SELECT item, fingerprint, due FROM {drucron_failure} WHERE job = :job AND item IN ('" . implode("', '", $ids) . "') AND state IN ('failing', 'delayed')", [':job' => $job]);
    // A lease that was taken after the shortest wait ends at the record's time.
    $waits = fn (\stdClass $record): bool => $record->due > $items[$record->item]->expire
      && str_starts_with($record->fingerprint, $items[$record->item]->created . ':');
    return array_column(array_filter($records, $waits), NULL, 'item');
  }

}
