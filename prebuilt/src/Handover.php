<?php

declare(strict_types=1);

namespace Drucron\Prebuilt;

/**
 * Lets another PHP do this process's work, and get its signals.
 */
final class Handover {

  /**
   * Replaces this process with another PHP, or without pcntl waits for one.
   *
   * @phpstan-param list<string> $arguments
   */
  public static function to(array $arguments): int {
    if (function_exists('pcntl_exec')) {
      pcntl_exec(PHP_BINARY, $arguments);
    }
    $process = proc_open([PHP_BINARY, ...$arguments], [], $none) ?: throw new \RuntimeException('Could not start ' . PHP_BINARY . '.');
    proc_open(['/bin/sh', __DIR__ . '/pass-signals.sh', (string) getmypid(), (string) proc_get_status($process)['pid']], [], $none);
    return proc_close($process);
  }

}
