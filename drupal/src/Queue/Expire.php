<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

/**
 * What an item's expire value says of it. docs/internals.md draws the values.
 */
enum Expire implements ExpireValuesInterface {

  // It has no hold, lease or delay, or that is over.
  case Ready;
  // It waits for the end of the hook that has queued it.
  case Held;
  // It has a lease or a delay. The value does not tell which.
  case PutOff;
  case Aside;

  /**
   * Reads a value at a Unix time.
   *
   * A backend that is not core's table has its own $asideFrom.
   */
  public static function of(int $value, int $now, int $asideFrom = self::ASIDE - self::ASIDE_SLACK): self {
    return match (TRUE) {
      $value >= $asideFrom => self::Aside,
      $value >= $now => self::PutOff,
      $value <= -$now * self::HOLD_STEP => self::Held,
      default => self::Ready,
    };
  }

  /**
   * The least and the greatest value that is Ready at a Unix time.
   *
   * @phpstan-return array{int, int}
   */
  public static function readyRange(int $now): array {
    return [1 - $now * self::HOLD_STEP, $now - 1];
  }

  /**
   * SQL that says whether a column of core's table has an item set aside.
   */
  public static function isAsideSql(string $column): string {
    return sprintf('(%1$s >= %2$d OR ABS(%1$s - %3$d) <= %4$d)', $column, self::ASIDE - self::ASIDE_SLACK, self::ASIDE_32_BIT, self::ASIDE_SLACK);
  }

  /**
   * Whether an item of a backend is set aside.
   */
  public static function isAside(ItemsByIdInterface $items, StoredItem $item): bool {
    return self::of($item->expire, 0, $items->asideFrom()) === self::Aside;
  }

  /**
   * The value that sets an item of a backend aside.
   */
  public static function asideIn(ItemsByIdInterface $items): int {
    return $items->asideFrom() + self::ASIDE_SLACK;
  }

  /**
   * The value by which a hook holds an item until a Unix time.
   */
  public static function heldBy(string $hook, int $until): int {
    return -($until * self::HOLD_STEP + crc32($hook) % self::HOLD_STEP);
  }

  /**
   * Whether a value is one of that hook's.
   */
  public static function isHeldBy(string $hook, int $value): bool {
    return $value === self::heldBy($hook, intdiv(-$value, self::HOLD_STEP));
  }

}
