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
    return $this->table->setExpire($item, $expire);
  }

  /**
   * {@inheritdoc}
   */
  public function delete(StoredItem $item): bool {
    return $this->table->delete($item);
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
