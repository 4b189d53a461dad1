<?php

declare(strict_types=1);

namespace Drupal\drucron\Backlog;

/**
 * One batch of a backlog: what is asked for, and what has come of it.
 */
final class Batch {

  /**
   * The items that it has finished.
   */
  public int $done = 0;

  /**
   * The items that have failed, and that it has dropped or put off.
   */
  public int $failed = 0;

  /**
   * Whether this process can do no further batch.
   */
  public bool $needsNewProcess = FALSE;

  public function __construct(
    // The most items that it may take. A backlog sets its own, lower size.
    public readonly int $limit,
    // The id of this process in drucron_owner, where it is while it lives.
    public readonly string $owner = '',
  ) {}

}
