<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

/**
 * The id of an item whose backend gives it none that lasts.
 */
final class PayloadId {

  /**
   * The id for a payload's MD5 sum.
   */
  public static function of(string $sum): string {
    return 'p' . substr($sum, 0, 12);
  }

  /**
   * Whether an id is of this kind. That of a set-aside item has more behind it.
   */
  public static function is(int|string $id): bool {
    return preg_match('/^p[\da-f]{12}/', (string) $id) === 1;
  }

}
