<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

use Drupal\drucron\Backlog\Backlog;
use Drupal\drucron\Backlog\Backlogs;
use Drupal\drucron\Schedule\Schedule;

/**
 * A cron hook, a service method, a queue or a backlog, with its options.
 */
final class Job {

  public const QUEUE_PREFIX = 'queue:';

  /**
   * Constructs a job.
   *
   * @phpstan-param array<string, string> $problems
   */
  public function __construct(
    // Such as "system_cron" or "queue:media_entity_thumbnail".
    public readonly string $id,
    public readonly JobKind $kind,
    public readonly string $provider,
    // Runs a hook or a service method.
    public readonly ?\Closure $callback,
    public readonly JobOptions $options,
    // NULL to run whenever cron does, or when the schedule is broken.
    public readonly ?Schedule $schedule,
    // For a queue, its worker's cron time in seconds.
    public readonly int $lease,
    // Why stored options are being ignored, by option.
    public readonly array $problems,
    public readonly ?Backlog $backlog = NULL,
  ) {}

  /**
   * Whether a job id is that of a queue.
   */
  public static function isQueue(string $job): bool {
    return str_starts_with($job, self::QUEUE_PREFIX);
  }

  /**
   * Whether a job id is that of a queue or a backlog.
   */
  public static function hasItems(string $job): bool {
    return self::isQueue($job) || str_starts_with($job, Backlogs::PREFIX);
  }

  /**
   * The queue's name in a job id. A backlog goes by its whole id.
   */
  public static function nameOf(string $job): string {
    return self::isQueue($job) ? substr($job, strlen(self::QUEUE_PREFIX)) : $job;
  }

  /**
   * Why nobody knows when the job should run, so that it does not; or NULL.
   */
  public function scheduleProblem(): ?string {
    return $this->problems['schedule'] ?? $this->problems['timezone'] ?? NULL;
  }

  /**
   * Whether the job runs without being named.
   */
  public function isActive(): bool {
    return $this->options->enabled && $this->scheduleProblem() === NULL;
  }

}
