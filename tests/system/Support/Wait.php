<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Support;

use PHPUnit\Framework\Assert;

/**
 * Waits for conditions, since no fixed time fits a busy machine.
 */
final class Wait {

  public const PATIENCE = 60.0;

  /**
   * Gives the condition's first truthy value, or fails the test.
   */
  public static function until(\Closure $condition, string|\Closure $what = 'a condition', float $timeout = self::PATIENCE): mixed {
    $deadline = microtime(TRUE) + $timeout;
    while (!$value = $condition()) {
      if (microtime(TRUE) > $deadline) {
        Assert::fail("Waited $timeout s for " . (is_string($what) ? $what : $what()));
      }
      usleep(20000);
    }
    return $value;
  }

}
