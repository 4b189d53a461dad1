<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue\Storage;

/**
 * Who has asked for an item that stands for more than one request.
 *
 * Only a key that keeps an item out writes here, so new items cost nothing.
 */
final class SharedItems {

  /**
   * In place of a group's id: a caller without one, who cannot cancel.
   */
  public const NO_GROUP = 0;

  public function __construct(private readonly Sql $sql) {}

  /**
   * Notes that a group wants the items that have some keys.
   *
   * @phpstan-param array<\stdClass> $keys
   */
  public function join(int $group, array $keys): void {
    $others = array_filter($keys, fn (\stdClass $key): bool => (int) $key->group_id !== $group);
    $requests = fn (\stdClass $key): array => ["$key->item_id, $key->group_id", "$key->item_id, $group"];
    $this->insert(array_merge(...array_map($requests, array_values($others))));
  }

  /**
   * Keeps items from being cancelled with any group.
   *
   * @phpstan-param array<int> $ids
   */
  public function keep(array $ids): void {
    $this->insert(array_map(fn (int $id): string => "$id, " . self::NO_GROUP, array_values($ids)));
  }

  /**
   * Those of some locked items that a request other than a cancelled one wants.
   *
   * @phpstan-param array<int|string> $ids
   * @phpstan-return list<int|string>
   */
  public function wanted(array $ids): array {
    // With a lock, since the caller's snapshot may be an old one.
    $requests = $this->sql->rows("SELECT item_id, group_id FROM {drucron_shared_item} {$this->sql->byPrimaryKey()} WHERE item_id IN ({$this->sql->numbers($ids)}) {$this->sql->forShare()}");
    $cancelled = array_column($this->sql->rows("SELECT id FROM {drucron_group} WHERE cancelled > 0 AND id IN ({$this->sql->numbers(array_unique(array_column($requests, 'group_id')))})"), 'id', 'id');
    return array_column(array_filter($requests, fn (\stdClass $request): bool => !isset($cancelled[$request->group_id])), 'item_id');
  }

  /**
   * Forgets the items that are gone.
   */
  public function prune(): void {
    $query = 'SELECT s.item_id FROM {drucron_shared_item} s WHERE s.item_id > :after AND NOT EXISTS (SELECT 1 FROM {queue} q WHERE q.item_id = s.item_id) ORDER BY s.item_id LIMIT 900';
    for ($after = 0; $ids = array_column($this->sql->rows($query, [':after' => $after]), 'item_id'); $after = end($ids)) {
      $this->sql->database->query($this->sql->deleteByPrimaryKey('drucron_shared_item') . " WHERE item_id IN ({$this->sql->numbers($ids)})");
    }
  }

  /**
   * Adds rows.
   *
   * @phpstan-param list<string> $rows
   */
  private function insert(array $rows): void {
    if ($rows) {
      $this->sql->insertMissing('drucron_shared_item', ['item_id', 'group_id'], $rows);
    }
  }

}
