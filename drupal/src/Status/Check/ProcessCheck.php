<?php

declare(strict_types=1);

namespace Drupal\drucron\Status\Check;

use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Status\CronLockHolder;
use Drupal\drucron\Status\Entry;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\History;
use Drupal\drucron\Status\HolderKind;
use Drupal\drucron\Status\Liveness;
use Drupal\drucron\Status\Process;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Drupal\drucron\Thresholds;

/**
 * Whether what runs now is alive and moving.
 */
final class ProcessCheck {

  public function __construct(
    private readonly Thresholds $thresholds,
    private readonly History $history,
    private readonly JobRepository $jobs,
  ) {}

  /**
   * The findings, between which may be NULL.
   */
  public function findings(Status $status): \Generator {
    foreach ($status->processes as $process) {
      yield $process->state === Liveness::Alive ? $this->hung($process) : $this->killed($process);
    }
    yield $this->stockLock($status);
  }

  /**
   * A process has stopped without giving back what it held.
   */
  private function killed(Process $process): Finding {
    $isEarly = $process->takenOverIn > 0;
    $how = match ($process->state) {
      Liveness::Dead => Text::t('was killed or crashed'),
      Liveness::Frozen => Text::t('exists, but is suspended'),
      default => $isEarly ? Text::t('has no connection to the database: it was killed, or its host or the database has restarted') : Text::t('has stopped answering: it was killed, its host is gone, or a backup has locked the tables'),
    };
    return new Finding(
      'killed-run',
      Severity::Warning,
      $process->state === Liveness::Frozen ? Text::t('A run is frozen') : Text::t('A run was killed'),
      Text::t('@process @how. It was in @task, and its last heartbeat was @span ago.', [
        '@process' => ucfirst($process->name()),
        '@how' => $how,
        '@task' => $process->task(),
        '@span' => Words::span($process->silence),
      ]),
      $isEarly
        ? Text::t('A run frees its lock and items in @span. If you are sure that the process is gone, free them now.', ['@span' => Words::span($process->takenOverIn)])
        : Text::t("The next run frees its lock and items; unlock does so now. If it happens again, look in that host's log for the out-of-memory killer, a timeout or a deployment."),
      $process->job,
      $isEarly ? Finding::command('unlock', ...[...(array) $process->job, '--force']) : Finding::command('unlock'),
      $isEarly ? NULL : Text::t("The next run frees its lock and items, and the overview's button does so now. If it happens again, look in that host's log for the out-of-memory killer, a timeout or a deployment."),
    );
  }

  /**
   * A hook or an item takes long, by the thresholds or by the job's habit.
   */
  private function hung(Process $process): ?Finding {
    $stuckAfter = $this->thresholds->seconds('stuck_after');
    if ($process->job === NULL || $process->busyFor < min($this->thresholds->seconds('slow_after'), $stuckAfter)) {
      return NULL;
    }
    if ($this->jobs->find($process->job)?->isWithinLimit($process->busyFor)) {
      return NULL;
    }
    $runs = array_filter($this->history->recent($process->job, 20), fn (Entry $run): bool => $run->outcome === JobOutcome::Succeeded);
    $times = array_column($runs, 'seconds');
    // A queue's time is that of many items, and so excuses none.
    $usual = !Job::hasItems($process->job) && $process->busyFor < 2 * max([0, ...$times]);
    $unusual = count($times) >= 3 && $process->busyFor > 10 * max($times);
    $severity = match (TRUE) {
      $process->busyFor > $this->thresholds->seconds('lock_timeout') => Severity::Critical,
      $process->busyFor >= $stuckAfter && !$usual, $unusual => Severity::Warning,
      default => Severity::Notice,
    };
    $values = [
      '@job' => $process->job,
      '@process' => ucfirst($process->name()),
      '@task' => $process->task(),
      '@span' => Words::span($process->busyFor),
      '@place' => Words::brief($process->stack),
      '@host' => $process->host,
      '@pid' => $process->pid,
    ];
    return new Finding(
      'hung-job',
      $severity,
      $severity === Severity::Notice ? Text::t('@job is slow, and may be hung', $values) : Text::t('@job is hung', $values),
      implode(' ', array_filter([
        Text::t('@process has been in @task for @span.', $values),
        $unusual ? Text::t('That is over ten times as long as any recent run.') : NULL,
        $process->stack === NULL ? Text::t('It has recorded no stack, so it is waiting inside one call, such as on a socket.') : Text::t('It was last seen at: @place.', $values),
      ])),
      Text::t('If it does not move, end it on @host with "kill -9 @pid"; the next run does all else first. A time limit on the job ends it by itself next time.', $values) . ' ' . Finding::exportAdvice(),
      $process->job,
      Finding::command('set', $process->job, '--time-limit=5m'),
      Text::t('If it does not move, end it on @host with "kill -9 @pid"; the next run does all else first. A time limit in its settings ends it by itself next time.', $values) . ' ' . Finding::exportAdvice(),
    );
  }

  /**
   * Stock cron has had the lock for long. Whether it lives cannot be seen.
   */
  private function stockLock(Status $status): ?Finding {
    $left = $status->lock?->expires - $status->now;
    $held = CronLockHolder::STOCK_LIFETIME - $left;
    return $status->lock?->kind !== HolderKind::Stock || $held < $this->thresholds->seconds('stuck_after') ? NULL : new Finding(
      'stock-lock',
      Severity::Warning,
      Text::t('Stock cron holds the lock'),
      Text::t('A run without drucron took the lock @span ago. It records no host or process, and may have been killed.', ['@span' => Words::span($held)]),
      Text::t('Wait @span for the lock to expire. If you are sure that no such run is left on any host, free it now.', ['@span' => Words::span($left)]),
      command: Finding::command('unlock', '--force'),
    );
  }

}
