<?php

declare(strict_types=1);

namespace Drupal\drucron\Status\Check;

use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\JobStatus;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Drupal\drucron\Thresholds;

/**
 * Whether the jobs that are on run, and succeed.
 */
final class JobCheck {

  public function __construct(private readonly Thresholds $thresholds) {}

  /**
   * The findings, between which may be NULL.
   */
  public function findings(Status $status): \Generator {
    foreach (array_filter($status->jobs, fn (JobStatus $job): bool => $job->enabled) as $job) {
      yield $this->wrongOptions($job);
      yield $this->deadly($job) ?? $this->failing($job, $status);
    }
  }

  /**
   * Stored options cannot be used.
   */
  private function wrongOptions(JobStatus $job): ?Finding {
    if (isset($job->problems[Job::MISTAKE])) {
      $title = Text::t('@job does not run', ['@job' => $job->id]);
      return new Finding('wrong-option', Severity::Warning, $title, $job->problems[Job::MISTAKE], Text::t('Correct the file. The other commands are not held up.'), $job->id);
    }
    $stops = $job->hasBrokenSchedule() || (isset($job->problems['atomic']) && Job::isQueue($job->id));
    return $job->problems === [] ? NULL : new Finding(
      'wrong-option',
      Severity::Warning,
      $stops ? Text::t('@job does not run', ['@job' => $job->id]) : Text::t('An option of @job is ignored', ['@job' => $job->id]),
      implode(' ', array_map(fn (string $option, string $problem): string => "$option: $problem", array_keys($job->problems), $job->problems)),
      Text::t("Correct the job's options, also in any exported drucron.jobs.yml."),
      $job->id,
      Finding::command('set', $job->id),
      Text::t('Correct it in its settings.') . ' ' . Finding::exportAdvice(),
    );
  }

  /**
   * The job as a whole was running when a process ended.
   */
  private function deadly(JobStatus $job): ?Finding {
    return $job->deaths === 0 ? NULL : new Finding(
      'killed-run',
      $job->deaths >= $this->thresholds->count('failures_critical') ? Severity::Critical : Severity::Warning,
      Text::t('A run was killed in @job', ['@job' => $job->id]),
      Text::t('It has ended @processes: @error.', [
        '@processes' => Text::formatPlural($job->deaths, 'one process', '@count processes in a row'),
        '@error' => Words::brief($job->deathError),
      ]),
      Text::t('It runs last until a run of it ends well, so that all else gets done. Raise the limit that it hit, fix it, or turn it off with drucron:disable.') . ' ' . Finding::exportAdvice(),
      $job->id,
      Finding::command('log', $job->id),
      Text::t('It runs last until a run of it ends well, so that all else gets done. Its history has the error. Raise the limit that it hit, fix it, or turn it off in its settings.') . ' ' . Finding::exportAdvice(),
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
    if ($job->kind->hasItems() && $status->queues[$job->id]->ready === 0 && $job->schedule === '' && $status->cronLast > $last->started) {
      return NULL;
    }
    $severity = match (TRUE) {
      $job->failuresInRow >= $this->thresholds->count('failures_critical') => Severity::Critical,
      $job->failuresInRow >= $this->thresholds->count('failures_warning') => Severity::Warning,
      default => Severity::Notice,
    };
    return new Finding(
      'failing-job',
      $severity,
      Text::t('@job is failing', ['@job' => $job->id]),
      Text::t('@failed, starting @since: @error.', [
        '@failed' => Text::formatPlural($job->failuresInRow, 'Its last run failed', 'Its last @count runs failed'),
        '@since' => Words::relative((int) $job->failingSince, $status->now),
        '@error' => Words::brief($last->error),
      ]),
      Text::t('Read its messages, fix the cause and run it again, or turn it off with drucron:disable. The other jobs are not held up.') . ' ' . Finding::exportAdvice(),
      $job->id,
      Finding::command('log', $job->id),
      Text::t('Read its messages in its history, fix the cause and press "Run now", or turn it off in its settings. The other jobs are not held up.') . ' ' . Finding::exportAdvice(),
    );
  }

}
