<?php

declare(strict_types=1);

namespace Drupal\drucron_load;

/**
 * Writes down when work starts and ends, in a file that no fault touches.
 */
final class Journal {

  /**
   * The microseconds from which an item holds a lock while it works.
   */
  public const LOCKED_FROM = 100000;

  /**
   * Whether this process was given a journal.
   */
  public static function isKept(): bool {
    return getenv('DRUCRON_LOAD_JOURNAL') !== FALSE;
  }

  /**
   * A number for a process. A long soak test sees each pid many times.
   */
  public static function identity(int $pid): int {
    // After the name, which may have spaces, the 20th field is its start.
    $fields = explode(' ', substr((string) strrchr((string) @file_get_contents("/proc/$pid/stat"), ')'), 2));
    return (int) ($fields[19] ?? 0) * 10 ** 7 + $pid;
  }

  /**
   * Sleeps, between a line for its start and one for its end.
   */
  public static function work(string $name, int $microseconds): void {
    self::write('S', $name);
    if ($microseconds > 0) {
      usleep($microseconds);
    }
    self::write('E', $name);
  }

  /**
   * Writes the line "MARK NAME PROCESS NANOSECONDS".
   */
  public static function write(string $mark, string $name): void {
    static $file, $process;
    $file ??= fopen((string) getenv('DRUCRON_LOAD_JOURNAL'), 'ae');
    $process ??= self::identity(getmypid());
    fwrite($file, "$mark $name $process " . hrtime(TRUE) . "\n");
  }

}
