<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue\Storage;

/**
 * New items of one queue, which go to the database in one statement.
 */
final class Chunk {

  /**
   * Constructs a chunk.
   *
   * @phpstan-param array<int|string, string> $payloads
   */
  public function __construct(
    public readonly string $queue,
    // Serialized. Those of items with keys are under the hashes of the keys.
    public readonly array $payloads,
    public readonly int $created,
    public readonly int $expire,
    // Its id, or 0 for none.
    public readonly int $group,
  ) {}

  /**
   * The same without the payloads whose array keys are in another array.
   *
   * @phpstan-param array<int|string, mixed> $unwanted
   */
  public function without(array $unwanted): self {
    return new self($this->queue, array_diff_key($this->payloads, $unwanted), $this->created, $this->expire, $this->group);
  }

  /**
   * The same with only those.
   *
   * @phpstan-param array<int|string, mixed> $wanted
   */
  public function only(array $wanted): self {
    return new self($this->queue, array_intersect_key($this->payloads, $wanted), $this->created, $this->expire, $this->group);
  }

}
