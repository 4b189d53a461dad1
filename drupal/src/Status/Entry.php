<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\drucron\Job\JobOutcome;

/**
 * One run of one job.
 */
final class Entry {

  /**
   * Constructs an entry.
   *
   * @phpstan-param list<array{level: int, channel: string, text: string}> $messages
   */
  public function __construct(
    public readonly string $job,
    // Unix time.
    public readonly float $started,
    public readonly float $seconds,
    // Succeeded, Failed, Died, Suspended or Interrupted.
    public readonly JobOutcome $outcome,
    // Where it ran, if that is known.
    public readonly string $host = '',
    public readonly ?string $error = NULL,
    // Where it was when last found slow.
    public readonly ?string $stack = NULL,
    // Peak bytes.
    public readonly int $memory = 0,
    // For a queue.
    public readonly ?StoreKind $store = NULL,
    public readonly int $succeeded = 0,
    public readonly int $failed = 0,
    // Items delayed or passed over.
    public readonly int $postponed = 0,
    // What it logged.
    public readonly array $messages = [],
    // Of the failed items, those that are no sign of an outage.
    public readonly int $isolated = 0,
  ) {}

  /**
   * Reads a row of drucron_history.
   */
  public static function fromRow(\stdClass $row): self {
    return new self(
      $row->job,
      $row->started / 1e3,
      $row->microseconds / 1e6,
      JobOutcome::from($row->outcome),
      $row->host,
      $row->error,
      $row->stack,
      (int) $row->memory,
      StoreKind::tryFrom((string) $row->store),
      (int) $row->succeeded,
      (int) $row->failed,
      (int) $row->postponed,
      json_decode($row->messages ?? '[]', TRUE),
      (int) ($row->isolated ?? 0),
    );
  }

  /**
   * Its outcome in words.
   */
  public function verdict(): string {
    return $this->outcome->describe($this->succeeded, $this->failed);
  }

}
