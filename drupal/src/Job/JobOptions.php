<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

/**
 * A job's options in force: what is configured, over its defaults.
 */
final class JobOptions {

  /**
   * Constructs the options. Times are in seconds.
   *
   * @param bool $enabled
   *   Whether it is on.
   * @param string $schedule
   *   As typed; empty for whenever cron runs.
   * @param string $timezone
   *   Empty for the site's.
   * @param int $order
   *   Lower goes first, among the hooks or among the queues.
   * @param float $timeLimit
   *   Of the hook or of one item; 0 for none.
   * @param float $budget
   *   A queue's working time in one run.
   * @param int $concurrency
   *   How many processes may work a queue at once, over all hosts.
   * @param int $maxAttempts
   *   Failures after which an item is set aside; 0 for never.
   * @param bool $commitEach
   *   Whether every item is deleted before the next starts.
   * @param string $rate
   *   A queue's rate limit, as typed; empty for none.
   */
  public function __construct(
    public readonly bool $enabled = TRUE,
    public readonly string $schedule = '',
    public readonly string $timezone = '',
    public readonly int $order = 0,
    public readonly float $timeLimit = 0,
    public readonly float $budget = 0,
    public readonly int $concurrency = 1,
    public readonly int $maxAttempts = 0,
    public readonly bool $commitEach = FALSE,
    public readonly string $rate = '',
  ) {}

  /**
   * The property that holds an option, as configuration names it.
   */
  public static function property(string $option): string {
    return lcfirst(str_replace('_', '', ucwords($option, '_')));
  }

}
