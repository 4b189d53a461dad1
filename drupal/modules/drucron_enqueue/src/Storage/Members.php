<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue\Storage;

use Drupal\Core\Cache\CacheBackendInterface;
use Drupal\drucron\Queue\DatabaseQueue;
use Drupal\drucron\Queue\ItemsByIdInterface;

/**
 * The items of groups.
 *
 * Their states are read from core's table, where an item that has succeeded is
 * gone. So a worker writes nothing for a group, and no kill can spoil a count.
 */
final class Members {

  /**
   * The rows of one statement.
   */
  private const PAGE = 1000;

  /**
   * The part of a checksum that comes from the payload.
   */
  private const PAYLOAD_BITS = (1 << 48) - 1;

  /**
   * Whether the item q is set aside, by drucron's queue class or by core's.
   */
  private const IS_ASIDE = '(q.expire >= ' . (DatabaseQueue::ASIDE - ItemsByIdInterface::ASIDE_SLACK) . ' OR ABS(q.expire - ' . ItemsByIdInterface::ASIDE_32_BIT . ') <= ' . ItemsByIdInterface::ASIDE_SLACK . ')';

  /**
   * Joins the member m to its item q.
   *
   * A younger row has only inherited the id. An older one was put first.
   */
  private const ON = 'ON q.item_id = m.item_id AND q.created <= m.created';

  public function __construct(private readonly Sql $sql, private readonly CacheBackendInterface $cache) {}

  /**
   * Adds a chunk's new items, and the waiting ones that had the others' keys.
   *
   * @phpstan-param array<int|string, int> $ids
   * @phpstan-param array<string, \stdClass> $twins
   */
  public function add(int $group, Chunk $chunk, array $ids, array $twins): void {
    $rows = [];
    foreach ($chunk->payloads as $index => $payload) {
      $item = isset($ids[$index]) ? "$ids[$index], $chunk->created" : "{$twins[$index]->item_id}, {$twins[$index]->created}";
      $rows[] = "$group, $item, " . self::checksum($chunk->queue, $payload);
    }
    $this->sql->insertMissing('drucron_group_item', ['group_id', 'item_id', 'created', 'checksum'], $rows);
  }

  /**
   * Counts a group's items.
   *
   * @return array{done: int, failed: int, discarded: int, waiting: int, first: int, last: int}
   *   Also when the first and the last were created.
   */
  public function count(int $group): array {
    $count = fn (string $condition): string => "COUNT(CASE WHEN $condition THEN 1 END)";
    $row = $this->sql->rows("SELECT {$count('q.item_id IS NULL AND m.discarded = 0')} AS done, {$count(self::IS_ASIDE)} AS failed,
      {$count('q.item_id IS NULL AND m.discarded = 1')} AS discarded, {$count('NOT ' . self::IS_ASIDE)} AS waiting,
      MIN(m.created) AS [first], MAX(m.created) AS [last]
      FROM {drucron_group_item} m LEFT JOIN {queue} q " . self::ON . " WHERE m.group_id = $group")[0];
    /** @var array{done: int, failed: int, discarded: int, waiting: int, first: int, last: int} */
    return array_map(intval(...), (array) $row);
  }

  /**
   * Whether a group has an item to wait for.
   */
  public function haveWaiting(int $group): bool {
    $newest = fn (string $condition): ?\stdClass => $this->sql->rows('SELECT m.item_id FROM ' . $this->joined() . " WHERE m.group_id = $group $condition AND NOT " . self::IS_ASIDE . ' ORDER BY m.item_id DESC LIMIT 1')[0] ?? NULL;
    // Or each look would pass all finished items while an early one waits.
    $last = (int) ($this->cache->get($cid = "drucron_enqueue:awaited:$group")->data ?? 0);
    if ($newest("AND m.item_id = $last") !== NULL) {
      return TRUE;
    }
    $found = $newest('');
    if ($found !== NULL) {
      $this->cache->set($cid, $found->item_id, time() + 86400);
    }
    return $found !== NULL;
  }

  /**
   * Whether a queue still has an older item with the payload of a group's.
   *
   * In a unique queue, that is the one which is worked for both.
   */
  public function haveTwinIn(int $group, string $queue): bool {
    $first = self::queueBits($queue);
    $newest = (int) $this->sql->rows("SELECT MAX(item_id) AS id FROM {drucron_group_item} WHERE group_id = $group AND checksum BETWEEN $first AND " . ($first | self::PAYLOAD_BITS))[0]->id;
    // The newest twin is the last to end, and so the one to remember.
    $query = 'SELECT item_id, created, data FROM {queue} q WHERE name = :name AND item_id < :before AND NOT ' . self::IS_ASIDE . ' ORDER BY item_id DESC LIMIT 100';
    $older = [];
    for ($before = $newest; $items = $this->sql->rows($query, [':name' => $queue, ':before' => $before]); $before = (int) end($items)->item_id) {
      foreach ($items as $item) {
        $older[self::checksum($queue, (string) $item->data)] ??= [(int) $item->item_id, (int) $item->created];
      }
      if (count($older) >= 10 * self::PAGE) {
        if ($this->rememberTwin($group, $older)) {
          return TRUE;
        }
        $older = [];
      }
    }
    return $older && $this->rememberTwin($group, $older);
  }

  /**
   * Whether the twin that was found last is yet to end, which is quick to see.
   */
  public function haveKnownTwin(int $group): bool {
    [$id, $created] = $this->cache->get("drucron_enqueue:twin:$group")->data ?? [0, 0];
    return $id > 0 && $this->sql->rows("SELECT 1 FROM {queue} q WHERE item_id = $id AND created = $created AND NOT " . self::IS_ASIDE);
  }

  /**
   * The items that a group waits for, a page at a time, the newest first.
   *
   * @phpstan-return \Generator<list<\stdClass>>
   */
  public function waiting(int $group): \Generator {
    $query = fn (int $before): string => "SELECT q.item_id, q.name FROM {$this->joined()} WHERE m.group_id = $group AND m.item_id < $before AND NOT " . self::IS_ASIDE . ' ORDER BY m.item_id DESC LIMIT ' . self::PAGE;
    for ($before = PHP_INT_MAX; $items = $this->sql->rows($query($before)); $before = (int) end($items)->item_id) {
      yield $items;
    }
  }

  /**
   * Notes that items are about to be deleted unworked.
   *
   * @phpstan-param list<int> $groups
   * @phpstan-param list<int|string>|null $ids
   *   NULL for all items of the queue.
   *
   * @phpstan-return list<int>
   *   Those of the groups that have any of the items.
   */
  public function markDiscarded(array $groups, string $queue, ?array $ids): array {
    $affected = [];
    foreach ($groups as $group) {
      $query = "SELECT m.item_id FROM {$this->joined()} WHERE m.group_id = $group AND m.item_id > :after AND q.name = :name "
        . ($ids === NULL ? '' : 'AND m.item_id IN (' . implode(', ', [0, ...array_map(intval(...), $ids)]) . ')') . ' ORDER BY m.item_id LIMIT ' . self::PAGE;
      for ($after = 0; $found = array_column($this->sql->rows($query, [':name' => $queue, ':after' => $after]), 'item_id'); $after = (int) end($found)) {
        $this->sql->database->query("UPDATE {drucron_group_item} SET discarded = 1 WHERE group_id = $group AND item_id IN (" . implode(', ', $found) . ')');
        $affected[$group] = $group;
      }
    }
    return array_values($affected);
  }

  /**
   * Forgets a group's items, in steps that hold no lock for long.
   */
  public function forget(int $group): void {
    do {
      $last = $this->sql->rows("SELECT item_id FROM {drucron_group_item} WHERE group_id = $group ORDER BY item_id LIMIT 1 OFFSET " . 10 * self::PAGE)[0]->item_id ?? PHP_INT_MAX;
      $this->sql->database->query("DELETE FROM {drucron_group_item} WHERE group_id = $group AND item_id <= $last");
    } while ($last !== PHP_INT_MAX);
  }

  /**
   * The members m that are still in the queue, with their items q.
   */
  private function joined(): string {
    return '{drucron_group_item} m ' . ($this->sql->dialect === 'mysql' ? 'STRAIGHT_JOIN' : 'JOIN') . " {queue} q {$this->sql->byPrimaryKey()} " . self::ON;
  }

  /**
   * Remembers the first of some items that has a member's checksum, if any.
   *
   * @phpstan-param array<int, array{int, int}> $items
   *   By checksum, the id and the time of creation.
   */
  private function rememberTwin(int $group, array $items): bool {
    $shared = $this->sql->rows("SELECT DISTINCT checksum FROM {drucron_group_item} WHERE group_id = $group AND discarded = 0 AND checksum IN (" . implode(', ', array_keys($items)) . ')');
    $twins = array_intersect_key($items, array_column($shared, NULL, 'checksum'));
    if ($twins) {
      $this->cache->set("drucron_enqueue:twin:$group", reset($twins), time() + 86400);
    }
    return (bool) $twins;
  }

  /**
   * A number that items with the same queue and payload share.
   */
  private static function checksum(string $queue, string $payload): int {
    return self::queueBits($queue) | (int) hexdec(substr(hash('xxh3', $payload), 4));
  }

  /**
   * The high bits of that number, which tell what queues a group has used.
   */
  private static function queueBits(string $queue): int {
    return (crc32($queue) & 0x7FFF) << 48;
  }

}
