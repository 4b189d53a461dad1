<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Database\Query\SelectInterface;
use Drupal\Core\Queue\RequeueException;
use Drupal\drucron\PermanentFailureException;

/**
 * The items of one queue in the table of core's database queue or a subclass.
 */
final class TableItems implements ItemsByIdInterface {

  public function __construct(public readonly QueueTable $table, private readonly string $name) {}

  /**
   * {@inheritdoc}
   */
  public function find(array $ids): array {
    $ids = preg_grep('/^[1-9]\d{0,17}$/D', array_map(strval(...), $ids));
    // As literals: PostgreSQL refuses a bound value too large for the column.
    return $ids ? $this->stored($this->select()->where('[item_id] IN (' . implode(', ', $ids) . ')')) : [];
  }

  /**
   * {@inheritdoc}
   */
  public function hasOwnClaim(): bool {
    // In a transaction, the queue knows what to do about an old snapshot.
    return $this->table->hasOwnClaim || $this->table->connection->inTransaction();
  }

  /**
   * {@inheritdoc}
   */
  public function claimUnread(int $expire): ?StoredItem {
    do {
      $next = current($this->stored($this->select()->condition('expire', 0)->orderBy('created')->orderBy('item_id')->range(0, 1)));
    } while ($next && $this->setExpire([$next], $expire) === 0);
    return $next ?: NULL;
  }

  /**
   * {@inheritdoc}
   */
  public function read(string $id): mixed {
    $row = $this->table->rows($this->select('data')->condition('item_id', $id))[0] ?? throw new RequeueException();
    // phpcs:ignore DrupalPractice.FunctionCalls.InsecureUnserialize
    $data = unserialize((string) $row->data);
    return $data !== FALSE || $row->data === serialize(FALSE) ? $data : throw new PermanentFailureException('The payload cannot be unserialized');
  }

  /**
   * {@inheritdoc}
   */
  public function setExpire(array $items, int $expire): int {
    $update = $this->table->connection->update($this->table->name)->fields(['expire' => $expire]);
    // Or the same work, queued again, would be refused as already waiting.
    foreach (Expire::of($expire, 0, $this->asideFrom()) === Expire::Aside ? $this->table->uniqueColumns : [] as $column) {
      $update->expression($column, "CONCAT('aside-', [item_id])");
    }
    return $items ? (int) $update->where(self::unchanged($items))->execute() : 0;
  }

  /**
   * {@inheritdoc}
   */
  public function delete(array $items): int {
    return $items ? (int) $this->table->connection->delete($this->table->name)->where(self::unchanged($items))->execute() : 0;
  }

  /**
   * {@inheritdoc}
   */
  public function countReady(int $now): int {
    return (int) ($this->table->rows($this->select()->condition('expire', Expire::readyRange($now), 'BETWEEN'), ['total' => 'COUNT(*)'])[0]->total ?? 0);
  }

  /**
   * {@inheritdoc}
   */
  public function extent(): array {
    $row = $this->table->rows($this->select(), ['total' => 'COUNT(*)', 'newest' => 'MAX([item_id])'])[0] ?? NULL;
    return [(int) $row?->total, (int) $row?->newest];
  }

  /**
   * {@inheritdoc}
   */
  public function idsUpTo(int $last): \Generator {
    foreach ($this->inOrder($this->select('item_id', 'created')) as $ids) {
      yield array_values(array_filter($ids, fn (int|string $id): bool => $id <= $last));
    }
  }

  /**
   * {@inheritdoc}
   */
  public function payloads(array $ids, int $bytes): array {
    // SQLite would take it for text, which ends at the first NUL.
    $data = $this->table->connection->databaseType() === 'sqlite' ? 'CAST([data] AS BLOB)' : '[data]';
    $query = $this->select('item_id')->condition('item_id', array_map(intval(...), $ids ?: [0]), 'IN');
    return array_column($this->table->rows($query, ['head' => "SUBSTR($data, 1, $bytes)"]), 'head', 'item_id');
  }

  /**
   * {@inheritdoc}
   */
  public function candidates(array $clues): \Generator {
    $query = $this->select('item_id', 'created');
    foreach ($clues as $texts) {
      $query->where(implode(' OR ', array_map($this->table->payloadHas(...), $texts)));
    }
    return $this->inOrder($query);
  }

  /**
   * {@inheritdoc}
   */
  public function moveToFront(string $id): void {
    $first = $this->table->rows($this->select('created')->condition('item_id', $id, '<>')->orderBy('created')->range(0, 1))[0]->created ?? NULL;
    if ($first !== NULL) {
      // Every consumer goes by this column.
      $this->table->connection->update($this->table->name)->fields(['created' => $first - 1])->condition('item_id', $id)->condition('expire', 0)->condition('created', $first, '>=')->execute();
    }
  }

  /**
   * {@inheritdoc}
   */
  public function asideFrom(): int {
    return $this->table->asideFrom;
  }

  /**
   * A query for some columns of the items.
   */
  public function select(string ...$columns): SelectInterface {
    // MySQL cannot even compare a name that is not ASCII.
    $isOdd = $this->table->connection->databaseType() === 'mysql' && !mb_check_encoding($this->name, 'ASCII');
    $query = $isOdd ? $this->table->select()->alwaysFalse() : $this->table->select()->condition('name', $this->name);
    return $columns ? $query->fields('q', $columns) : $query;
  }

  /**
   * The ids that a query finds, in the queue's order and a thousand at a time.
   *
   * @phpstan-return \Generator<list<int|string>>
   */
  private function inOrder(SelectInterface $query): \Generator {
    $query->orderBy('created')->orderBy('item_id')->range(0, 1000);
    for ($after = '1 = 1'; $after !== NULL && $rows = $this->table->rows((clone $query)->where($after));) {
      yield array_column($rows, 'item_id');
      $after = count($rows) < 1000 ? NULL : sprintf('[created] > %1$d OR ([created] = %1$d AND [item_id] > %2$d)', end($rows)->created, end($rows)->item_id);
    }
  }

  /**
   * The items that a query finds, by id.
   *
   * @phpstan-return array<int|string, \Drupal\drucron\Queue\StoredItem>
   */
  private function stored(SelectInterface $query): array {
    $checksum = match ($this->table->connection->databaseType()) {
      'mysql' => Expire::CHECKSUM,
      // Its MD5() is PHP's, and a payload may not fit into PHP's memory.
      'sqlite' => "MD5(COALESCE(SUBSTR(CAST([data] AS BLOB), 1, 16000000), ''))",
      default => "MD5(COALESCE([data], ''))",
    };
    $rows = $this->table->rows($query->fields('q', ['item_id', 'created', 'expire']), ['fingerprint' => "CONCAT([created], ':', $checksum)"]);
    return array_map(fn (\stdClass $row): StoredItem => new StoredItem((string) $row->item_id, $row->fingerprint, (int) $row->expire, (int) $row->created), array_column($rows, NULL, 'item_id'));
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

}
