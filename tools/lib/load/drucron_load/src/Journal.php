<?php

declare(strict_types=1);

namespace Drupal\drucron_load;

/**
 * Writes down when work starts and ends, in a file that no fault touches.
 */
final class Journal {

  /**
   * Whether this process was given a journal.
   */
  public static function isKept(): bool {
    return getenv('DRUCRON_LOAD_JOURNAL') !== FALSE;
  }

  /**
   * Sleeps, between two lines of "S|E NAME PID NANOSECONDS".
   */
  public static function work(string $name, int $microseconds): void {
    static $file;
    $file ??= fopen((string) getenv('DRUCRON_LOAD_JOURNAL'), 'ae');
    fwrite($file, "S $name " . getmypid() . ' ' . hrtime(TRUE) . "\n");
    if ($microseconds > 0) {
      usleep($microseconds);
    }
    fwrite($file, "E $name " . getmypid() . ' ' . hrtime(TRUE) . "\n");
  }

}
