<?php

declare(strict_types=1);

namespace Drupal\drucron\Status\Check;

use Drupal\drucron\History\Entry;
use Drupal\drucron\History\History;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Status\CronLockHolder;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\HealthThresholds;
use Drupal\drucron\Status\Process;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Thresholds;

/**
 * Whether what runs now is alive and moving.
 */
final class ProcessCheck {

  public function __construct(
    private readonly HealthThresholds $health,
    private readonly Thresholds $thresholds,
    private readonly History $history,
  ) {}

  /**
   * The findings.
   *
   * @phpstan-return list<\Drupal\drucron\Status\Finding>
   */
  public function findings(Status $status): array {
    return array_values(array_filter([
      ...array_map(fn (Process $process): ?Finding => $process->state === 'alive' ? $this->hung($process) : $this->killed($process), $status->processes),
      $this->stockLock($status),
    ]));
  }

  /**
   * A process has stopped without giving back what it held.
   */
  private function killed(Process $process): Finding {
    $how = match ($process->state) {
      'dead' => 'was killed or crashed',
      'frozen' => 'exists, but is suspended or cut off from the database',
      default => 'has stopped answering: it was killed, or its host is gone',
    };
    return new Finding(
      'killed-run',
      Severity::Warning,
      $process->state === 'frozen' ? 'A run is frozen' : 'A run was killed',
      sprintf('%s %s. It was in %s, and its last heartbeat was %s ago.', ucfirst($process->name()), $how, $process->task(), Words::span($process->silence)),
      "The next run frees its lock and items; unlock does so now. If it happens again, look in that host's log for the out-of-memory killer, a timeout or a deployment.",
      $process->job,
      Finding::command('unlock'),
    );
  }

  /**
   * A hook or an item takes long, by the thresholds or by the job's habit.
   */
  private function hung(Process $process): ?Finding {
    $stuckAfter = $this->health->get('stuck_after');
    if ($process->job === NULL || $process->busyFor < min($this->thresholds->seconds('slow_after'), $stuckAfter)) {
      return NULL;
    }
    $runs = array_filter($this->history->recent($process->job, 20), fn (Entry $run): bool => $run->outcome === JobOutcome::Succeeded);
    $times = array_column($runs, 'seconds');
    // A queue's time is that of many items, and so excuses none.
    $usual = !str_starts_with($process->job, Job::QUEUE_PREFIX) && $process->busyFor < 2 * max([0, ...$times]);
    $unusual = count($times) >= 3 && $process->busyFor > 10 * max($times);
    $severity = match (TRUE) {
      $process->busyFor > $this->thresholds->seconds('lock_timeout') => Severity::Critical,
      $process->busyFor >= $stuckAfter && !$usual, $unusual => Severity::Warning,
      default => Severity::Notice,
    };
    return new Finding(
      'hung-job',
      $severity,
      $process->job . ($severity === Severity::Notice ? ' is slow, and may be hung' : ' is hung'),
      sprintf('%s has been in %s for %s%s. ', ucfirst($process->name()), $process->task(), Words::span($process->busyFor), $unusual ? ', over ten times as long as any recent run' : '')
        . ($process->stack === NULL ? 'It has recorded no stack, so it is waiting inside one call, such as on a socket.' : 'It was last seen at: ' . Words::brief($process->stack) . '.'),
      "If it does not move, end it on $process->host with \"kill -9 $process->pid\"; the next run does all else first. A time limit on the job ends it by itself next time.",
      $process->job,
      Finding::command('set', $process->job, '--time-limit=5m'),
    );
  }

  /**
   * Stock cron has had the lock for long. Whether it lives cannot be seen.
   */
  private function stockLock(Status $status): ?Finding {
    $left = $status->lock?->expires - $status->now;
    $held = CronLockHolder::STOCK_LIFETIME - $left;
    return $status->lock?->kind !== 'stock' || $held < $this->health->get('stuck_after') ? NULL : new Finding(
      'stock-lock',
      Severity::Warning,
      'Stock cron holds the lock',
      sprintf('A run without drucron took the lock %s ago. It records no host or process, and may have been killed.', Words::span($held)),
      sprintf('Wait %s for the lock to expire. If you are sure that no such run is left on any host, free it now.', Words::span($left)),
      command: Finding::command('unlock', '--force'),
    );
  }

}
