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
    $newest = (int) $this->sql->rows("SELECT MAX(item_id) AS id FROM {drucron_group_item} WHERE group_id = $group")[0]->id;
    $query = "SELECT item_id, data FROM {queue} q WHERE name = :name AND item_id > :after AND item_id < $newest AND NOT " . self::IS_ASIDE . ' ORDER BY item_id LIMIT 100';
    $checksums = [];
    for ($after = 0; $items = $this->sql->rows($query, [':name' => $queue, ':after' => $after]); $after = (int) end($items)->item_id) {
      array_push($checksums, ...array_map(fn (\stdClass $item): int => self::checksum($queue, (string) $item->data), $items));
      if (count($checksums) >= 10 * self::PAGE && $this->haveAny($group, array_splice($checksums, 0))) {
        return TRUE;
      }
    }
    return $checksums && $this->haveAny($group, $checksums);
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
   * Whether a group has an item with one of some checksums.
   *
   * @phpstan-param list<int> $checksums
   */
  private function haveAny(int $group, array $checksums): bool {
    return (bool) $this->sql->rows("SELECT 1 FROM {drucron_group_item} WHERE group_id = $group AND discarded = 0 AND checksum IN (" . implode(', ', $checksums) . ') LIMIT 1');
  }

  /**
   * A number that items with the same queue and payload share.
   */
  private static function checksum(string $queue, string $payload): int {
    return (int) hexdec(substr(hash('xxh3', "$queue\0$payload"), 1));
  }

}
