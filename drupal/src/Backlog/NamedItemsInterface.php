<?php

declare(strict_types=1);

namespace Drupal\drucron\Backlog;

/**
 * A backlog whose batches take items by their ids, and that can look those up.
 */
interface NamedItemsInterface {

  /**
   * Those of some items that it still has to work, each with a link or NULL.
   *
   * @phpstan-param non-empty-list<string> $ids
   * @phpstan-return array<int|string, \Drupal\Core\Url|null>
   */
  public function findItems(array $ids): array;

  /**
   * Undoes what it has done itself to put items off, as someone retries them.
   *
   * @phpstan-param non-empty-list<string> $ids
   */
  public function retryItems(array $ids): void;

}
