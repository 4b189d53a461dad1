<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

/**
 * A queue whose items can be reached by their ids, as Drupal's API cannot.
 *
 * A change misses an item whose lease has changed since it was found, and says
 * how many it has reached.
 */
interface ItemsByIdInterface {

  /**
   * Those of some items that exist.
   *
   * @phpstan-param list<int|string> $ids
   * @phpstan-return array<int|string, \Drupal\drucron\Queue\StoredItem>
   */
  public function find(array $ids): array;

  /**
   * Whether items must be claimed through the queue's own claimItem().
   */
  public function hasOwnClaim(): bool;

  /**
   * Leases the next item until a Unix time.
   */
  public function claimUnread(int $expire): ?StoredItem;

  /**
   * An item's payload. If it has gone, this throws a RequeueException.
   */
  public function read(string $id): mixed;

  /**
   * Keeps items from consumers until a Unix time, or with 0 makes them ready.
   *
   * @phpstan-param list<\Drupal\drucron\Queue\StoredItem> $items
   */
  public function setExpire(array $items, int $expire): int;

  /**
   * Deletes items.
   *
   * @phpstan-param list<\Drupal\drucron\Queue\StoredItem> $items
   */
  public function delete(array $items): int;

  /**
   * How many items a claim would find at a Unix time.
   */
  public function countReady(int $now): int;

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
   * The first bytes of items' payloads as they are stored, by id.
   *
   * @phpstan-param list<int|string> $ids
   * @phpstan-return array<int|string, string|null>
   */
  public function payloads(array $ids, int $bytes): array;

  /**
   * The ids of the items whose payloads have a text of each list, in any case.
   *
   * @phpstan-param list<list<string>> $clues
   * @phpstan-return iterable<list<int|string>>
   */
  public function candidates(array $clues): iterable;

  /**
   * Puts an item that is ready ahead of all others.
   */
  public function moveToFront(string $id): void;

  /**
   * The least expire value of a set-aside item.
   */
  public function asideFrom(): int;

}
