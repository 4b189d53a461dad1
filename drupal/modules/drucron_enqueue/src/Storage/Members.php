<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue\Storage;

use Drupal\drucron\Queue\Expire;

/**
 * The items of groups.
 *
 * Their states are read from core's table, where an item that has succeeded is
 * gone. So a worker writes nothing for a group, and no kill can spoil a count.
 */
final class Members {

  /**
   * The condition for groups that have not ended, which an index serves.
   */
  public const UNDER_WAY = 'announced = 0 AND ended = 0';

  /**
   * The rows of one statement. MariaDB makes a table of a list of 1,000.
   */
  private const PAGE = 990;

  public function __construct(private readonly Sql $sql, private readonly Copies $copies) {}

  /**
   * Adds a chunk's new items, and the waiting ones that had the others' keys.
   *
   * @phpstan-param array<int|string, int> $ids
   * @phpstan-param array<string, \stdClass> $twins
   */
  public function add(Chunk $chunk, array $ids, array $twins): void {
    $rows = [];
    foreach ($chunk->payloads as $index => $payload) {
      $item = isset($ids[$index]) ? "$ids[$index], $chunk->created" : "{$twins[$index]->item_id}, {$twins[$index]->created}";
      $rows[] = "$chunk->group, $item, " . Copies::checksum($chunk->queue, $payload);
    }
    $this->sql->insertMissing('drucron_group_item', ['group_id', 'item_id', 'created', 'checksum'], $rows);
  }

  /**
   * Counts a group's items.
   *
   * @return array{done: int, failed: int, discarded: int, waiting: int, first: int, last: int, queues: list<string>}
   *   Also when the first and the last were created, and where they wait.
   */
  public function count(int $group): array {
    $count = fn (string $condition): string => "COUNT(CASE WHEN $condition THEN 1 END)";
    $isAside = Expire::isAsideSql('q.expire');
    $rows = $this->sql->rows("SELECT q.name, {$count('q.item_id IS NULL AND m.discarded = 0')} AS done, {$count($isAside)} AS failed,
      {$count('q.item_id IS NULL AND m.discarded = 1')} AS discarded, {$count('NOT ' . $isAside)} AS waiting,
      MIN(m.created) AS [first], MAX(m.created) AS [last]
      FROM {drucron_group_item} m LEFT JOIN {queue} q " . QueueRows::OF_MEMBER . " WHERE m.group_id = $group GROUP BY q.name");
    $sum = fn (string $column): int => (int) array_sum(array_column($rows, $column));
    return [
      'done' => $sum('done'),
      'failed' => $sum('failed'),
      'discarded' => $sum('discarded'),
      'waiting' => $sum('waiting'),
      'first' => (int) min(array_column($rows, 'first') ?: [0]),
      'last' => (int) max(array_column($rows, 'last') ?: [0]),
      'queues' => array_column(array_filter($rows, fn (\stdClass $row): bool => $row->waiting > 0), 'name'),
    ];
  }

  /**
   * The item_id and created of the newest item that a group waits for, or NULL.
   */
  public function awaited(int $group): ?\stdClass {
    return $this->sql->rows('SELECT m.item_id, m.created ' . $this->waitingOf((string) $group) . ' ORDER BY m.item_id DESC LIMIT 1')[0] ?? NULL;
  }

  /**
   * The items that a group waits for, a page at a time, the newest first.
   *
   * @phpstan-return \Generator<list<\stdClass>>
   */
  public function waiting(int $group): \Generator {
    $query = fn (int $before): string => "SELECT q.item_id, q.name {$this->waitingOf((string) $group)} AND m.item_id < $before ORDER BY m.item_id DESC LIMIT " . self::PAGE;
    for ($before = PHP_INT_MAX; $items = $this->sql->rows($query($before)); $before = (int) end($items)->item_id) {
      yield $items;
    }
  }

  /**
   * The condition that the group g has no item that waits, and none since then.
   */
  public function idleSince(int $time): string {
    return "(SELECT 1 {$this->waitingOf('g.id')} LIMIT 1) IS NULL AND (SELECT 1 FROM {drucron_group_item} m WHERE m.group_id = g.id AND m.created >= $time LIMIT 1) IS NULL";
  }

  /**
   * Notes that items are about to be deleted unworked, and so their copies.
   *
   * @phpstan-param array<int|string>|null $ids
   *   NULL for all items of the queue.
   *
   * @phpstan-return list<int>
   *   The groups under way that have any of the items.
   */
  public function markDiscarded(string $queue, ?array $ids): array {
    $listed = $ids === NULL ? '' : "AND m.item_id IN ({$this->sql->numbers($ids)})";
    $affected = [];
    $underWay = $ids === [] ? [] : array_column($this->sql->rows('SELECT id FROM {drucron_group} WHERE ' . self::UNDER_WAY), 'id');
    foreach ($underWay ? $this->copies->droppedFor($underWay, $queue, $ids) : [] as $copy) {
      $this->mark($affected[$copy->group_id] = (int) $copy->group_id, [$copy->item_id]);
    }
    foreach ($this->groupsAround($underWay, $queue, $ids) as $group) {
      $query = "SELECT m.item_id FROM {$this->joined()} WHERE m.group_id = $group AND m.item_id > :after AND q.name = :name $listed ORDER BY m.item_id LIMIT " . self::PAGE;
      for ($after = 0; $found = array_column($this->sql->rows($query, [':name' => $queue, ':after' => $after]), 'item_id'); $after = (int) end($found)) {
        $this->mark($affected[$group] = $group, $found);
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
   * Has some of a group's items count as discarded once they are gone.
   *
   * @phpstan-param list<int|string> $ids
   */
  private function mark(int $group, array $ids): void {
    $this->sql->database->query("UPDATE {drucron_group_item} SET discarded = 1 WHERE group_id = $group AND item_id IN ({$this->sql->numbers($ids)})");
  }

  /**
   * Those of some groups that have items of a queue in the range of some ids.
   *
   * @phpstan-param list<int|string> $all
   * @phpstan-param array<int|string>|null $ids
   * @phpstan-return \Generator<int>
   */
  private function groupsAround(array $all, string $queue, ?array $ids): \Generator {
    $range = !$ids ? '' : sprintf('AND m.item_id BETWEEN %d AND %d', min($ids), max($ids));
    // As a list, since MySQL would walk each group's items for a join.
    foreach (array_chunk($all, self::PAGE) as $groups) {
      $query = "SELECT DISTINCT m.group_id FROM {$this->joined()} WHERE m.group_id IN ({$this->sql->numbers($groups)}) $range AND q.name = :name";
      yield from array_map(intval(...), array_column($this->sql->rows($query, [':name' => $queue]), 'group_id'));
    }
  }

  /**
   * The FROM and WHERE for the members m that a group waits for.
   */
  private function waitingOf(string $group): string {
    return 'FROM ' . $this->joined() . " WHERE m.group_id = $group AND NOT " . Expire::isAsideSql('q.expire');
  }

  /**
   * The members m that are still in the queue, with their items q.
   */
  private function joined(): string {
    return '{drucron_group_item} m ' . ($this->sql->dialect === 'mysql' ? 'STRAIGHT_JOIN' : 'JOIN') . " {queue} q {$this->sql->byPrimaryKey()} " . QueueRows::OF_MEMBER;
  }

}
