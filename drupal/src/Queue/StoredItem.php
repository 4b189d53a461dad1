<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

/**
 * An item as its backend has it now, without its payload.
 */
final class StoredItem {

  /**
   * Constructs an item. Times are Unix seconds.
   *
   * @param string $id
   *   Its id in the backend.
   * @param string $fingerprint
   *   Tells it from other items that have had this id.
   * @param int $expire
   *   When its lease or delay ends, or 0.
   * @param int|null $created
   *   NULL where the backend does not tell.
   */
  public function __construct(
    public readonly string $id,
    public readonly string $fingerprint,
    public readonly int $expire,
    public readonly ?int $created = NULL,
  ) {}

}
