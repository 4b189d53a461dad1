<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

/**
 * An item as its backend has it now, without its payload.
 */
final class StoredItem {

  /**
   * Constructs an item. Times are Unix seconds.
   */
  public function __construct(
    public readonly string $id,
    // Tells it from other items that have had this id.
    public readonly string $fingerprint,
    // When its lease or delay ends, or 0.
    public readonly int $expire,
    // NULL where the backend does not tell.
    public readonly ?int $created = NULL,
  ) {}

}
