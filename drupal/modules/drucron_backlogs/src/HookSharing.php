<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs;

use Drupal\Core\Database\Connection;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Queue\HeldItems;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Keeps a module's hook and its backlog's job from working at the same moment.
 *
 * A backlog whose job is on belongs to the job. One whose job is off belongs to
 * the hook, but may be run by hand: then each looks for the other's job lock
 * after it has taken its own.
 */
final class HookSharing {

  public function __construct(
    private readonly Connection $database,
    // Each save of an entity builds this service, and few need the jobs.
    private readonly ContainerInterface $services,
  ) {}

  /**
   * Has a backlog wait for the hook that is about to add to it, if one is.
   */
  public function holdForHook(string $job): void {
    HeldItems::holdJob($job, fn (): bool => $this->job($job)?->backlog?->count() > 0);
  }

  /**
   * For a hook: whether it must leave a backlog alone.
   */
  public function belongsToJob(string $job): bool {
    return $this->isOn($job) || $this->database->query('SELECT 1 FROM {drucron_owner} WHERE [job] = :job', [':job' => $job])->fetchField();
  }

  /**
   * For a backlog's job: whether a module's hook may be at work on it.
   */
  public function belongsToHook(string $job, string $module): bool {
    $hooks = $this->database->select('drucron_owner', 'o')->fields('o', ['id'])->condition('job', $this->database->escapeLike("{$module}_cron") . '%', 'LIKE');
    return !$this->isOn($job) && $hooks->execute()->fetchField();
  }

  /**
   * Whether a job runs without being named.
   */
  private function isOn(string $job): bool {
    return (bool) $this->job($job)?->isActive();
  }

  /**
   * A backlog's job, if it has one.
   */
  private function job(string $id): ?Job {
    return $this->services->get(JobRepository::class)->find($id);
  }

}
