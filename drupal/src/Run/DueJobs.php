<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drupal\Core\Database\DatabaseException;
use Drupal\drucron\Backlog\Batch;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Schedule\Timetable;

/**
 * The jobs that are on and due, for core's loop in a PHP without the extension.
 */
final class DueJobs {

  public function __construct(
    private readonly JobRepository $jobs,
    private readonly Timetable $timetable,
    private readonly CronLog $log,
    private readonly Pauses $pauses,
    private readonly ManualRuns $manualRuns,
    private readonly ItemAccess $items,
  ) {}

  /**
   * Calls the hooks, with core's log entries and core's care for errors.
   *
   * A backlog gets one batch, as a hook would give it.
   */
  public function runHooks(): void {
    foreach ($this->jobs->hooks() + $this->jobs->backlogs() as $job) {
      if ($this->take($job)) {
        $this->log->starting($job);
        $started = microtime(TRUE);
        try {
          $job->backlog === NULL ? ($job->callback)() : $job->backlog->work(new Batch(PHP_INT_MAX));
        }
        catch (\Exception $e) {
          $this->log->exception($e);
        }
        $this->log->ended($job, microtime(TRUE) - $started);
      }
    }
    $this->log->hooksDone();
  }

  /**
   * Whether all jobs are paused.
   */
  public function arePaused(): bool {
    return $this->pauses->isPaused(Pauses::ALL);
  }

  /**
   * The names of the queues to work now.
   *
   * @phpstan-return list<string>
   */
  public function takeQueues(): array {
    try {
      $this->items->endAbandonedLeases();
    }
    catch (DatabaseException) {
      // The table is missing or awaits its update, and so names no lease.
    }
    return array_values(array_map(fn (Job $job): string => Job::nameOf($job->id), array_filter($this->jobs->queues(), $this->take(...))));
  }

  /**
   * Whether a job is to run now. Its schedule then moves on.
   */
  private function take(Job $job): bool {
    if ($this->pauses->isPaused($job->id)) {
      return FALSE;
    }
    $isDue = $job->isActive() && ($job->schedule === NULL || $this->timetable->claimOccurrence($job->id, $job->schedule));
    return $this->manualRuns->take($job->id) || $isDue;
  }

}
