<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

/**
 * The items of one queue in the table of core's database queue or a subclass.
 */
final class TableItems implements ItemsByIdInterface {

  public function __construct(private readonly QueueTable $table, private readonly string $name) {}

  /**
   * {@inheritdoc}
   */
  public function find(array $ids): array {
    return array_map(
      fn (\stdClass $row): StoredItem => new StoredItem((string) $row->item_id, $row->fingerprint, (int) $row->expire, (int) $row->created),
      $this->table->find($this->name, $ids),
    );
  }

  /**
   * {@inheritdoc}
   */
  public function setExpire(StoredItem $item, int $expire): bool {
    return $this->table->setExpire([$item], $expire) > 0;
  }

  /**
   * {@inheritdoc}
   */
  public function release(array $items): int {
    return $this->table->setExpire($items, 0);
  }

  /**
   * {@inheritdoc}
   */
  public function delete(array $items): int {
    return $this->table->delete($items);
  }

  /**
   * {@inheritdoc}
   */
  public function extent(): array {
    return $this->table->extent($this->name);
  }

  /**
   * {@inheritdoc}
   */
  public function idsUpTo(int $last): \Generator {
    for ($after = NULL; $rows = $this->table->after($this->name, $after); $after = end($rows)) {
      yield array_values(array_filter(array_column($rows, 'item_id'), fn (int|string $id): bool => $id <= $last));
    }
  }

  /**
   * {@inheritdoc}
   */
  public function payload(string $id, int $bytes): ?string {
    return $this->table->payloadHeads([$id], $bytes)[(int) $id] ?? NULL;
  }

  /**
   * {@inheritdoc}
   */
  public function asideExpire(): int {
    return $this->table->asideFrom + QueueTable::ASIDE_SLACK;
  }

  /**
   * {@inheritdoc}
   */
  public function isAside(StoredItem $item): bool {
    return $item->expire >= $this->table->asideFrom;
  }

}
