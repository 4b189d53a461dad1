<?php

declare(strict_types=1);

namespace Drupal\drucron\Supervisor;

/**
 * Counts SIGTERM and SIGINT while it exists.
 *
 * Without pcntl they end the process, and its workers then stop by themselves.
 */
final class StopSignals {

  /**
   * Wrappers such as timeout and sudo pass on a signal that has already come.
   */
  private const ECHO_WINDOW = 0.25;

  /**
   * How often the process has been asked to stop.
   */
  public int $count = 0;

  /**
   * Calls a function with the signals caught, and then restores the handlers.
   *
   * @template T
   *
   * @phpstan-param \Closure(self): T $work
   *
   * @phpstan-return T
   */
  public static function during(\Closure $work): mixed {
    $signals = new self();
    if (!function_exists('pcntl_signal')) {
      return $work($signals);
    }
    $last = -INF;
    $handlers = [];
    foreach ([SIGTERM, SIGINT] as $signal) {
      $handlers[$signal] = pcntl_signal_get_handler($signal);
      pcntl_signal($signal, function () use ($signals, &$last): void {
        $signals->count += (int) (Pool::now() - $last > self::ECHO_WINDOW);
        $last = Pool::now();
      });
    }
    $wasAsync = pcntl_async_signals(TRUE);
    try {
      return $work($signals);
    }
    finally {
      pcntl_async_signals($wasAsync);
      array_map(pcntl_signal(...), array_keys($handlers), $handlers);
    }
  }

}
