<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

/**
 * A queue whose items can be reached by their ids, as Drupal's API cannot.
 *
 * A change misses an item whose lease has changed since it was found.
 */
interface ItemsByIdInterface {

  /**
   * Those of some items that exist.
   *
   * @phpstan-param list<int|string> $ids
   *
   * @phpstan-return array<int|string, \Drupal\drucron\Queue\StoredItem>
   */
  public function find(array $ids): array;

  /**
   * Keeps an item from consumers until a Unix time, or with 0 makes it ready.
   */
  public function setExpire(StoredItem $item, int $expire): bool;

  /**
   * Makes items ready, and says how many.
   *
   * @phpstan-param list<\Drupal\drucron\Queue\StoredItem> $items
   */
  public function release(array $items): int;

  /**
   * Deletes items, and says how many.
   *
   * @phpstan-param list<\Drupal\drucron\Queue\StoredItem> $items
   */
  public function delete(array $items): int;

  /**
   * How many items there are, and the highest id. Later items get higher ones.
   *
   * @phpstan-return array{int, int}
   */
  public function extent(): array;

  /**
   * The ids up to one, a thousand at a time.
   *
   * @phpstan-return iterable<list<int|string>>
   */
  public function idsUpTo(int $last): iterable;

  /**
   * The first bytes of an item's payload as it is stored, or NULL.
   */
  public function payload(string $id, int $bytes): ?string;

  /**
   * The expire value that sets an item aside.
   */
  public function asideExpire(): int;

  /**
   * Whether an item has that value, give or take.
   */
  public function isAside(StoredItem $item): bool;

}
