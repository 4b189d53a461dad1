<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Database\Connection;
use Drupal\Core\Database\DatabaseException;
use Drupal\Core\Database\Query\SelectInterface;
use Drupal\Core\Queue\DatabaseQueue as CoreDatabaseQueue;
use Drupal\Core\Queue\QueueInterface;

/**
 * The table behind core's database queue or a subclass, as an operator sees it.
 *
 * Reads take no lock. A write misses an item that has changed since it was
 * read.
 */
final class QueueTable {

  /**
   * What sets an item aside where the expire column may have 32 bits.
   */
  public const ASIDE_32_BIT = 2147480000;

  /**
   * The seconds by which an item that a delay has set aside can miss its value.
   */
  public const ASIDE_SLACK = 60;

  /**
   * Tells set-aside items in core's table from any that a worker delayed.
   */
  public const ASIDE_FROM = DatabaseQueue::ASIDE - self::ASIDE_SLACK;

  /**
   * From how many leased or delayed items the census takes a short cut.
   */
  private const MANY = 10000;

  /**
   * Constructs a table.
   *
   * @param \Drupal\Core\Database\Connection $connection
   *   Where it is.
   * @param string $table
   *   Its name.
   * @param int $asideFrom
   *   The least expire value of an item that is set aside.
   */
  public function __construct(
    private readonly Connection $connection,
    private readonly string $table = 'queue',
    public readonly int $asideFrom = self::ASIDE_FROM,
  ) {}

  /**
   * The table of a queue, or NULL if it is on another kind of backend.
   */
  public static function of(QueueInterface $queue): ?self {
    return $queue instanceof CoreDatabaseQueue ? new self(
      (new \ReflectionProperty(CoreDatabaseQueue::class, 'connection'))->getValue($queue),
      $queue::TABLE_NAME,
      $queue instanceof DatabaseQueue ? self::ASIDE_FROM : self::ASIDE_32_BIT - self::ASIDE_SLACK,
    ) : NULL;
  }

  /**
   * Text that is the same for objects that count the same.
   */
  public function id(): string {
    return spl_object_id($this->connection) . " $this->table $this->asideFrom";
  }

  /**
   * A queue's name as the table compares it.
   */
  public function key(string $name): string {
    return $this->connection->databaseType() === 'mysql' ? strtolower(rtrim($name, ' ')) : $name;
  }

  /**
   * Counts the items of every queue. "Held" items are leased or delayed.
   *
   * @return array<string, array{name: string, total: int, held: int, aside: int, oldest: int}>
   *   By key().
   */
  public function census(int $now): array {
    $queues = [];
    $all = $this->select()->fields('q', ['name'])->groupBy('name');
    foreach ($this->rows($all, ['total' => 'COUNT(*)', 'oldest' => 'MIN([created])']) as $row) {
      $queues[$this->key($row->name)] = [
        'name' => $row->name,
        'total' => (int) $row->total,
        'held' => 0,
        'aside' => 0,
        'oldest' => (int) $row->oldest,
      ];
    }
    foreach ($queues ? $this->taken($now, array_column($queues, 'total', 'name')) : [] as $row) {
      $key = $this->key((string) $row->queue_name);
      if (isset($queues[$key])) {
        $queues[$key]['aside'] = max((int) $row->aside, 0);
        $queues[$key]['held'] = max((int) $row->total - (int) $row->aside, 0);
      }
    }
    return $queues;
  }

  /**
   * The oldest item whose expire value is below a bound.
   */
  public function oldest(string $name, int $expireBelow): ?\stdClass {
    return $this->rows($this->items($name)->condition('expire', $expireBelow, '<')->orderBy('created')->range(0, 1))[0] ?? NULL;
  }

  /**
   * How many of a queue's items were created after one second, up to another.
   */
  public function countCreated(string $name, int $after, int $until): int {
    $query = $this->named($name)->condition('created', [$after + 1, $until], 'BETWEEN');
    return (int) ($this->rows($query, ['total' => 'COUNT(*)'])[0]->total ?? 0);
  }

  /**
   * Some of a queue's items, without their payloads.
   *
   * @param string $name
   *   The queue.
   * @param list<int|string> $ids
   *   Their ids.
   *
   * @return array<int, \stdClass>
   *   By id, those that exist.
   */
  public function find(string $name, array $ids): array {
    $ids = preg_grep('/^[1-9]\d{0,17}$/D', array_map(strval(...), $ids));
    // On MySQL, the same as the extension's.
    $checksum = $this->connection->databaseType() === 'mysql' ? 'COALESCE(CRC32([data]), 0)' : "MD5(COALESCE([data], ''))";
    // As literals: PostgreSQL refuses a bound value too large for the column.
    $query = $this->items($name)->where('[item_id] IN (' . implode(', ', $ids) . ')');
    return $ids ? array_column($this->rows($query, ['fingerprint' => "CONCAT([created], ':', $checksum)"]), NULL, 'item_id') : [];
  }

  /**
   * The ids of a page of a queue's items, in the order of delivery.
   *
   * @phpstan-return list<string>
   */
  public function page(string $name, int $limit, int $offset): array {
    $query = $this->named($name)->fields('q', ['item_id'])->orderBy('created')->orderBy('item_id')->range($offset, $limit);
    return array_map(strval(...), array_column($this->rows($query), 'item_id'));
  }

  /**
   * How many items a queue has, and its highest id.
   *
   * @phpstan-return array{int, int}
   */
  public function extent(string $name): array {
    $row = $this->rows($this->named($name), ['total' => 'COUNT(*)', 'newest' => 'MAX([item_id])'])[0] ?? NULL;
    return [(int) $row?->total, (int) $row?->newest];
  }

  /**
   * The next thousand items of a queue, in the order of delivery.
   *
   * @phpstan-return list<\stdClass>
   */
  public function after(string $name, ?\stdClass $row): array {
    $query = $this->named($name)->fields('q', ['item_id', 'created'])->orderBy('created')->orderBy('item_id')->range(0, 1000);
    return $this->rows($row === NULL ? $query : $query->where(sprintf('[created] > %1$d OR ([created] = %1$d AND [item_id] > %2$d)', $row->created, $row->item_id)));
  }

  /**
   * The names of the queues that have items.
   *
   * @phpstan-return list<string>
   */
  public function names(): array {
    return array_column($this->rows($this->select()->fields('q', ['name'])->distinct()), 'name');
  }

  /**
   * The ids of a queue's set-aside items.
   *
   * @phpstan-return list<string>
   */
  public function asideIds(string $name): array {
    $query = $this->named($name)->fields('q', ['item_id'])->condition('expire', $this->asideFrom, '>=');
    return array_map(strval(...), array_column($this->rows($query), 'item_id'));
  }

  /**
   * The names of the queues that have set-aside items.
   *
   * @phpstan-return list<string>
   */
  public function namesWithAside(): array {
    return array_column($this->rows($this->select()->fields('q', ['name'])->condition('expire', $this->asideFrom, '>=')->distinct()), 'name');
  }

  /**
   * The first bytes of items' payloads, cut by the database.
   *
   * @phpstan-param list<int|string> $ids
   *
   * @phpstan-return array<int, string|null>
   */
  public function payloadHeads(array $ids, int $bytes): array {
    // SQLite would take it for text, which ends at the first NUL.
    $data = $this->connection->databaseType() === 'sqlite' ? 'CAST([data] AS BLOB)' : '[data]';
    $query = $this->select()->fields('q', ['item_id'])->condition('item_id', array_map(intval(...), $ids ?: [0]), 'IN');
    return array_column($this->rows($query, ['head' => "SUBSTR($data, 1, $bytes)"]), 'head', 'item_id');
  }

  /**
   * The id of an item, leased until about then, that throws when it is read.
   */
  public function findUnreadable(string $name, int $earliest, int $latest): ?string {
    foreach ($this->named($name)->fields('q', ['item_id', 'data'])->condition('expire', [$earliest, $latest], 'BETWEEN')->execute() as $row) {
      try {
        // phpcs:ignore DrupalPractice.FunctionCalls.InsecureUnserialize
        @unserialize((string) $row->data);
      }
      catch (\Throwable) {
        return (string) $row->item_id;
      }
    }
    return NULL;
  }

  /**
   * Changes the expire value of the items that are as they were found.
   *
   * @phpstan-param list<\Drupal\drucron\Queue\StoredItem> $items
   */
  public function setExpire(array $items, int $expire): int {
    return $items ? (int) $this->connection->update($this->table)->fields(['expire' => $expire])->where(self::unchanged($items))->execute() : 0;
  }

  /**
   * Deletes the items that are as they were found.
   *
   * @phpstan-param list<\Drupal\drucron\Queue\StoredItem> $items
   */
  public function delete(array $items): int {
    return $items ? (int) $this->connection->delete($this->table)->where(self::unchanged($items))->execute() : 0;
  }

  /**
   * Makes every set-aside item ready.
   */
  public function returnAside(): void {
    if ($this->connection->schema()->tableExists($this->table)) {
      $aside = [$this->asideFrom, $this->asideFrom + 2 * self::ASIDE_SLACK];
      $this->connection->update($this->table)->fields(['expire' => 0])->condition('expire', $aside, 'BETWEEN')->execute();
    }
  }

  /**
   * The condition that rows are as they were found.
   *
   * @phpstan-param non-empty-list<\Drupal\drucron\Queue\StoredItem> $items
   */
  private static function unchanged(array $items): string {
    $groups = [];
    foreach ($items as $item) {
      // The sums keep the server on the primary key, and off other rows' locks.
      $groups["[expire] + 0 = $item->expire AND [created] + 0 = " . (int) $item->created][] = (int) $item->id;
    }
    return implode(' OR ', array_map(fn (string $same, array $ids): string => "($same AND [item_id] IN (" . implode(', ', $ids) . '))', array_keys($groups), $groups));
  }

  /**
   * Counts each queue's items that are not ready, and those set aside.
   *
   * @phpstan-param non-empty-array<int|string, int> $totals
   *
   * @phpstan-return list<\stdClass>
   */
  private function taken(int $now, array $totals): array {
    $counts = ['total' => 'COUNT(*)', 'aside' => "COUNT(CASE WHEN [expire] >= $this->asideFrom THEN 1 END)"];
    $query = fn (): SelectInterface => $this->select()->condition('expire', $now, '>=');
    // Not by the bare name, or MySQL reads every row through that index.
    $byQueue = fn (SelectInterface $query): array => $this->rows($query->groupBy('queue_name'), ['queue_name' => "CONCAT([name], '')"] + $counts);
    $all = $this->rows($query(), $counts)[0];
    if ($all->total < self::MANY) {
      return $all->total > 0 ? $byQueue($query()) : [];
    }
    // The index on expire has no names, and looking each up takes seconds. So
    // the largest queue gets whatever the others do not have.
    $all->queue_name = (string) array_search(max($totals), $totals, TRUE);
    $others = $byQueue($query()->condition('name', $all->queue_name, '<>'));
    $all->total -= array_sum(array_column($others, 'total'));
    $all->aside -= array_sum(array_column($others, 'aside'));
    return [$all, ...$others];
  }

  /**
   * A query on the table.
   */
  private function select(): SelectInterface {
    return $this->connection->select($this->table, 'q');
  }

  /**
   * A query on one queue. MySQL cannot even compare a name that is not ASCII.
   */
  private function named(string $name): SelectInterface {
    return $this->connection->databaseType() === 'mysql' && !mb_check_encoding($name, 'ASCII')
      ? $this->select()->alwaysFalse()
      : $this->select()->condition('name', $name);
  }

  /**
   * A query for a queue's items.
   */
  private function items(string $name): SelectInterface {
    return $this->named($name)->fields('q', ['item_id', 'created', 'expire']);
  }

  /**
   * Runs a query. Core makes the table with the first item.
   *
   * @phpstan-param array<string, string> $expressions
   *
   * @phpstan-return list<\stdClass>
   */
  private function rows(SelectInterface $query, array $expressions = []): array {
    foreach ($expressions as $alias => $expression) {
      $query->addExpression($expression, $alias);
    }
    try {
      return array_values($query->execute()->fetchAll());
    }
    catch (DatabaseException $e) {
      return $this->connection->schema()->tableExists($this->table) ? throw $e : [];
    }
  }

}
