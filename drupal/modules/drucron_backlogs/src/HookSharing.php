<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs;

use Drupal\Core\Database\Connection;
use Drupal\drucron\Job\JobRepository;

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
    private readonly JobRepository $jobs,
  ) {}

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
    return (bool) ($this->jobs->backlogs()[$job] ?? NULL)?->isActive();
  }

}
