<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

use Drupal\drucron\Schedule\Schedule;

/**
 * A cron hook, a service method or a queue, with its options.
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
  ) {}

  /**
   * The name of the job's queue, if it is one.
   */
  public function queueName(): ?string {
    return $this->kind === JobKind::Queue ? self::nameOf($this->id) : NULL;
  }

  /**
   * Whether a job id is that of a queue.
   */
  public static function isQueue(string $job): bool {
    return str_starts_with($job, self::QUEUE_PREFIX);
  }

  /**
   * The queue's name in a job id.
   */
  public static function nameOf(string $job): string {
    return substr($job, strlen(self::QUEUE_PREFIX));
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
