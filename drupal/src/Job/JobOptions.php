<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

/**
 * A job's options in force: what is configured, over its defaults.
 */
final class JobOptions {

  /**
   * Constructs the options. Times are in seconds.
   */
  public function __construct(
    public readonly bool $enabled = TRUE,
    // As typed; empty for whenever cron runs.
    public readonly string $schedule = '',
    // Empty for the site's.
    public readonly string $timezone = '',
    // Lower goes first, among the hooks or among the queues.
    public readonly int $order = 0,
    // Of the hook or of one item; 0 for none.
    public readonly float $timeLimit = 0,
    // A queue's working time in one run.
    public readonly float $budget = 0,
    // How many processes may work a queue at once, over all hosts.
    public readonly int $concurrency = 1,
    // Failures after which an item is set aside; 0 for never.
    public readonly int $maxAttempts = 0,
    // Whether every item is deleted before the next starts.
    public readonly bool $commitEach = FALSE,
    // A queue's rate limit, as typed; empty for none.
    public readonly string $rate = '',
    // The waits between an item's attempts, as typed; empty for the site's.
    public readonly string $backoff = '',
    // Whether only one of identical waiting items is worked.
    public readonly bool $unique = FALSE,
    // Whether an item's writes commit together with its deletion.
    public readonly bool $atomic = FALSE,
  ) {}

  /**
   * The property that holds an option, as configuration names it.
   */
  public static function property(string $option): string {
    return lcfirst(str_replace('_', '', ucwords($option, '_')));
  }

}
