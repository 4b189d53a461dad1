<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

/**
 * What drucron_failure holds of one item.
 */
final class FailureRecord {

  /**
   * What fromRow() needs. The long column "error" is read only where shown.
   */
  public const COLUMNS = '[item], [fingerprint], [state], [attempts], [deaths], [delays], [failed], [due], CASE WHEN [payload] IS NULL THEN 0 ELSE 1 END AS [kept]';

  private function __construct(
    public readonly string $item,
    // Tells the item from others that have had its id.
    public readonly string $fingerprint,
    public readonly ItemState $state,
    // Failures, deaths included.
    public readonly int $attempts,
    // Processes that it has ended.
    public readonly int $deaths,
    // How often it has asked for a delay.
    public readonly int $delays,
    // When it last failed, in Unix milliseconds.
    public readonly int $failed,
    // The Unix time until which that has put it off.
    public readonly int $due,
    // Whether the item has left its backend, and the record has its payload.
    public readonly bool $kept,
    // NULL unless that column was read.
    public readonly ?string $error,
  ) {}

  /**
   * Reads a row of those columns.
   */
  public static function fromRow(\stdClass $row): self {
    return new self($row->item, $row->fingerprint, ItemState::from($row->state), (int) $row->attempts, (int) $row->deaths, (int) $row->delays, (int) $row->failed, (int) $row->due, (bool) $row->kept, $row->error ?? NULL);
  }

}
