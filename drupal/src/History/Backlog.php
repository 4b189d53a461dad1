<?php

declare(strict_types=1);

namespace Drupal\drucron\History;

use Drupal\drucron\Queue\QueueTable;

/**
 * What one queue holds. NULL is what its backend does not tell.
 */
final class Backlog {

  /**
   * Constructs a backlog.
   *
   * @param string $name
   *   The queue's name.
   * @param int|null $total
   *   All its items.
   * @param int|null $held
   *   Those that are leased or delayed.
   * @param int|null $aside
   *   Those that are set aside.
   * @param int|null $oldest
   *   The Unix time at which the first of them all was created.
   * @param \Drupal\drucron\Queue\QueueTable|null $table
   *   Where they are.
   * @param string|null $whyPortable
   *   Why the queue's class rules out the native store.
   * @param string|null $error
   *   Why they could not be counted.
   */
  public function __construct(
    public readonly string $name,
    public readonly ?int $total = NULL,
    public readonly ?int $held = NULL,
    public readonly ?int $aside = NULL,
    public readonly ?int $oldest = NULL,
    public readonly ?QueueTable $table = NULL,
    public readonly ?string $whyPortable = NULL,
    public readonly ?string $error = NULL,
  ) {}

  /**
   * The items that wait for a worker; of another backend, all that it counts.
   */
  public function ready(): ?int {
    return $this->total === NULL ? NULL : max($this->total - $this->held - $this->aside, 0);
  }

}
