<?php

declare(strict_types=1);

namespace Drupal\drucron\Status\Check;

use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\HealthThresholds;
use Drupal\drucron\Status\JobStatus;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\Words;

/**
 * Whether the jobs that are on run, and succeed.
 */
final class JobCheck {

  public function __construct(private readonly HealthThresholds $thresholds) {}

  /**
   * The findings.
   *
   * @phpstan-return list<\Drupal\drucron\Status\Finding>
   */
  public function findings(Status $status): array {
    $findings = [];
    foreach ($status->jobs as $job) {
      if ($job->enabled) {
        $findings[] = $this->wrongOptions($job);
        $findings[] = $this->deadly($job) ?? $this->failing($job, $status);
      }
    }
    return array_values(array_filter($findings));
  }

  /**
   * Stored options cannot be used.
   */
  private function wrongOptions(JobStatus $job): ?Finding {
    return $job->problems === [] ? NULL : new Finding(
      'wrong-option',
      $job->hasBrokenSchedule() ? Severity::Warning : Severity::Notice,
      $job->hasBrokenSchedule() ? "$job->id does not run" : "An option of $job->id is ignored",
      implode(' ', array_map(fn (string $option, string $problem): string => "$option: $problem", array_keys($job->problems), $job->problems)),
      "Correct the job's options, also in any exported drucron.jobs.yml.",
      $job->id,
      Finding::command('set', $job->id),
    );
  }

  /**
   * The job as a whole was running when a process ended.
   */
  private function deadly(JobStatus $job): ?Finding {
    return $job->deaths === 0 ? NULL : new Finding(
      'killed-run',
      $job->deaths >= $this->thresholds->get('failures_critical') ? Severity::Critical : Severity::Warning,
      "A run was killed in $job->id",
      sprintf('It has ended %s: %s.', $job->deaths === 1 ? 'one process' : "$job->deaths processes in a row", Words::brief($job->deathError)),
      'Until it comes through, it runs last, so that all else gets done. Raise the limit that it hit, mend it, or turn it off with drucron:disable.',
      $job->id,
      Finding::command('log', $job->id),
    );
  }

  /**
   * Its last run failed, other than by the fault of single items.
   */
  private function failing(JobStatus $job, Status $status): ?Finding {
    $last = $job->last;
    if ($last?->outcome !== JobOutcome::Failed || $last->failed > 0) {
      return NULL;
    }
    // A queue that has been found empty since has no newer entry to show it.
    if ($job->kind === 'queue' && $status->queues[$job->id]->ready === 0 && $job->schedule === '' && $status->cronLast > $last->started) {
      return NULL;
    }
    $severity = match (TRUE) {
      $job->failuresInRow >= $this->thresholds->get('failures_critical') => Severity::Critical,
      $job->failuresInRow >= $this->thresholds->get('failures_warning') => Severity::Warning,
      default => Severity::Notice,
    };
    return new Finding(
      'failing-job',
      $severity,
      "$job->id is failing",
      sprintf('Its last %s failed: %s.', $job->failuresInRow > 1 ? "$job->failuresInRow runs" : 'run', Words::brief($last->error)),
      'Read its messages, mend the cause and run it again, or turn it off with drucron:disable. The other jobs are not held up.',
      $job->id,
      Finding::command('log', $job->id),
    );
  }

}
