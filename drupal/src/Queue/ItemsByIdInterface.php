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
   * Deletes an item.
   */
  public function delete(StoredItem $item): bool;

  /**
   * The expire value that sets an item aside.
   */
  public function asideExpire(): int;

  /**
   * Whether an item has that value, give or take.
   */
  public function isAside(StoredItem $item): bool;

}
