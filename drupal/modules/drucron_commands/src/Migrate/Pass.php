<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Migrate;

/**
 * A job's way through a migration. Migrate itself notes no owner.
 */
final class Pass {

  /**
   * Bits of a process's flags and pending signals, as Linux shows them.
   */
  private const EXITING = 0x404;
  private const KILL_PENDING = 0x100;

  public function __construct(
    public readonly string $migration,
    public readonly bool $isImport,
    public readonly string $job,
    public readonly string $host,
    public readonly int $pid,
    // For a program of the job, when its process began. NULL for the job's own.
    public readonly ?string $birth,
    // The Unix time at which the first of its runs started.
    public int $since,
    // The table of the migration's map, if it is an import that has one.
    public ?string $map = NULL,
    // The source property of an import's high-water mark, if it has one.
    public ?string $markProperty = NULL,
    // A mark up to which every row is done. Migrate's own is a row ahead.
    public mixed $safeMark = NULL,
    // The value of that property in the row in hand.
    public mixed $rowMark = NULL,
    // The rows that this run has done.
    public int $rows = 0,
    // Whether it has got one as far as the destination.
    public bool $hasGained = FALSE,
    // When it was last written down.
    public int $savedAt = 0,
    // When it was found unfinished; NULL while it is under way.
    public ?int $leftAt = NULL,
  ) {}

  /**
   * What tells a living process of this host from a later one with its id.
   */
  public static function birthOf(int $pid): ?string {
    $fields = explode(' ', (string) strrchr((string) @file_get_contents("/proc/$pid/stat"), ')'));
    // One that has just been killed may take a while to go.
    $isGoing = !isset($fields[29]) || (int) $fields[7] & self::EXITING || (int) $fields[29] & self::KILL_PENDING;
    return $isGoing ? NULL : $fields[20];
  }

}
