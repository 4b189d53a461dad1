<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

use Drupal\drucron\Backlog\Backlog;
use Drupal\drucron\Backlog\Backlogs;
use Drupal\drucron\Schedule\Schedule;

/**
 * A hook, service method, command, queue or backlog, with its options.
 */
final class Job {

  public const QUEUE_PREFIX = 'queue:';
  public const COMMAND_PREFIX = 'command:';

  /**
   * Among a command's problems, the key of a mistake in its file.
   */
  public const MISTAKE = 'file';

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
    // Runs a hook, a service method or a command.
    public readonly ?\Closure $callback,
    public readonly JobOptions $options,
    // NULL to run whenever cron does, or when the schedule is broken.
    public readonly ?Schedule $schedule,
    // For a queue, its worker's cron time in seconds.
    public readonly int $lease,
    // Why stored options are being ignored, by option.
    public readonly array $problems,
    public readonly ?Backlog $backlog = NULL,
    // A command's name for people, if it has one.
    public readonly string $label = '',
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
   * Why nobody knows when or what to run, so that the job does not; or NULL.
   */
  public function scheduleProblem(): ?string {
    return $this->problems[self::MISTAKE] ?? $this->problems['schedule'] ?? $this->problems['timezone'] ?? NULL;
  }

  /**
   * The part of it that such a problem is in.
   */
  public function wrongPart(): string {
    return isset($this->problems[self::MISTAKE]) ? 'file' : 'schedule';
  }

  /**
   * Whether it has a time limit that allows one call so many seconds.
   */
  public function isWithinLimit(float $seconds): bool {
    // Its programs have ten more to end.
    return $this->options->timeLimit > 0 && $seconds <= $this->options->timeLimit + 10;
  }

  /**
   * Whether the job runs without being named.
   */
  public function isActive(): bool {
    return $this->options->enabled && $this->scheduleProblem() === NULL;
  }

}
