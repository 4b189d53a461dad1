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
   * @param string $id
   *   Such as "system_cron" or "queue:media_entity_thumbnail".
   * @param \Drupal\drucron\Job\JobKind $kind
   *   What it runs.
   * @param string $provider
   *   The module that it comes from.
   * @param \Closure|null $callback
   *   Runs a hook or a service method.
   * @param \Drupal\drucron\Job\JobOptions $options
   *   The options in force.
   * @param \Drupal\drucron\Schedule\Schedule|null $schedule
   *   NULL to run whenever cron does, or when the schedule is broken.
   * @param int $lease
   *   For a queue, its worker's cron time in seconds.
   * @param array<string, string> $problems
   *   Why stored options are being ignored, by option.
   */
  public function __construct(
    public readonly string $id,
    public readonly JobKind $kind,
    public readonly string $provider,
    public readonly ?\Closure $callback,
    public readonly JobOptions $options,
    public readonly ?Schedule $schedule,
    public readonly int $lease,
    public readonly array $problems,
  ) {}

  /**
   * The name of the job's queue, if it is one.
   */
  public function queueName(): ?string {
    return $this->kind === JobKind::Queue ? self::nameOf($this->id) : NULL;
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
