<?php

declare(strict_types=1);

namespace Drupal\drucron\History;

use Drupal\drucron\Job\JobOutcome;

/**
 * One run of one job.
 */
final class Entry {

  /**
   * Constructs an entry.
   *
   * @param string $job
   *   The job id.
   * @param float $started
   *   Unix time.
   * @param float $seconds
   *   Working time.
   * @param \Drupal\drucron\Job\JobOutcome $outcome
   *   Succeeded, Failed, Died, Suspended or Interrupted.
   * @param string $host
   *   Where it ran, if that is known.
   * @param string|null $error
   *   The last error.
   * @param string|null $stack
   *   Where it was when last found slow.
   * @param int $memory
   *   Peak bytes.
   * @param string|null $store
   *   For a queue, native or portable.
   * @param int $succeeded
   *   Items.
   * @param int $failed
   *   Items.
   * @param int $postponed
   *   Items delayed or passed over.
   * @param list<array{level: int, channel: string, text: string}> $messages
   *   What it logged.
   */
  public function __construct(
    public readonly string $job,
    public readonly float $started,
    public readonly float $seconds,
    public readonly JobOutcome $outcome,
    public readonly string $host = '',
    public readonly ?string $error = NULL,
    public readonly ?string $stack = NULL,
    public readonly int $memory = 0,
    public readonly ?string $store = NULL,
    public readonly int $succeeded = 0,
    public readonly int $failed = 0,
    public readonly int $postponed = 0,
    public readonly array $messages = [],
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
      $row->store,
      (int) $row->succeeded,
      (int) $row->failed,
      (int) $row->postponed,
      json_decode($row->messages ?? '[]', TRUE),
    );
  }

  /**
   * The entry as a row of drucron_history.
   *
   * @return array<string, int|string|null>
   *   By column.
   */
  public function toRow(): array {
    return [
      'job' => $this->job,
      'started' => (int) ($this->started * 1e3),
      'microseconds' => (int) ($this->seconds * 1e6),
      'outcome' => $this->outcome->value,
      'host' => $this->host,
      'error' => $this->error,
      'stack' => $this->stack,
      'memory' => $this->memory,
      'store' => $this->store,
      'succeeded' => $this->succeeded,
      'failed' => $this->failed,
      'postponed' => $this->postponed,
      'messages' => $this->messages ? json_encode($this->messages, JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR) : NULL,
    ];
  }

}
