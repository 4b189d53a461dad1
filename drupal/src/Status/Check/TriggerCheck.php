<?php

declare(strict_types=1);

namespace Drupal\drucron\Status\Check;

use Drupal\Core\Config\ConfigFactoryInterface;
use Drupal\Core\State\StateInterface;
use Drupal\drucron\History\JobLog;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\JobStatus;
use Drupal\drucron\Status\Process;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Drupal\drucron\Thresholds;

/**
 * Whether cron runs, and often enough.
 */
final class TriggerCheck {

  /**
   * How long work may wait for a trigger without a word.
   */
  private const GRACE = 300;

  /**
   * How many runs show how often cron usually comes.
   */
  private const HABIT = 4;

  public function __construct(
    private readonly Thresholds $thresholds,
    private readonly ConfigFactoryInterface $config,
    private readonly StateInterface $state,
    private readonly ManualRuns $manualRuns,
  ) {}

  /**
   * The finding, or NULL. A pause of all jobs has one of its own.
   */
  public function findings(Status $status): \Generator {
    yield isset($status->pauses[Pauses::ALL]) ? NULL : $this->ahead($status) ?? $this->late($status) ?? $this->missedRuns($status) ?? $this->unproven($status);
  }

  /**
   * The last run is in the future, which Automated Cron would wait for.
   */
  private function ahead(Status $status): ?Finding {
    return $status->cronLast > $status->now + self::GRACE ? new Finding(
      'wrong-clock',
      Severity::Warning,
      Text::t('Cron last ran in the future'),
      Text::t('The clock of that run was @span ahead of this one. Automated Cron starts no run until then.', ['@span' => Words::span($status->cronLast - $status->now)]),
      Text::t('Set the clocks of all hosts right, and run cron once.'),
      command: Finding::command('run'),
    ) : NULL;
  }

  /**
   * The last run is too long ago, by the thresholds or by the site's habit.
   */
  private function late(Status $status): ?Finding {
    $silence = $status->now - ($status->cronLast ?? (int) $this->state->get('install_time', $status->now));
    $usual = self::longestGap($status->recentRuns);
    $severity = match (TRUE) {
      $silence > $this->thresholds->seconds('late_critical') => Severity::Critical,
      $silence > $this->thresholds->seconds('late_warning') => Severity::Warning,
      $this->isTriggered($status) => NULL,
      $status->cronLast === NULL, $usual !== NULL && $silence > 3 * max($usual, self::GRACE, $this->automatedInterval()) => Severity::Warning,
      default => NULL,
    };
    if ($severity === NULL) {
      return NULL;
    }
    $cause = $status->cronLast === NULL ? Text::t('Cron has never finished a run.') : Text::t('Cron last ran @span ago.', ['@span' => Words::span($silence)]);
    $died = array_filter($status->jobs, fn (JobStatus $job): bool => $job->last?->outcome === JobOutcome::Died && $status->now - $job->last->started < $silence / 2);
    if ($died || $status->lock !== NULL || array_filter($status->processes, fn (Process $process): bool => $process->holdsLock && $process->isLive())) {
      return new Finding('late', $severity, Text::t('Cron starts but does not finish'), "$cause " . Text::t('A run has started since.'), Text::t('See what holds the lock, and which job the runs stop in.'), command: Finding::command('status'));
    }
    $cause .= $usual === NULL ? '' : ' ' . Text::t('Before that it came at least every @span.', ['@span' => Words::span($usual)]);
    return new Finding('no-trigger', $severity, Text::t('Nothing starts cron'), "$cause {$this->triggers($status)}", self::remedy(), command: Finding::command('run'));
  }

  /**
   * Scheduled jobs have not had one run by the time of the next.
   */
  private function missedRuns(Status $status): ?Finding {
    $late = array_filter($status->jobs, fn (JobStatus $job): bool => $job->dueAgain !== NULL && !$job->paused && $job->dueAgain + self::GRACE < $status->now && !$status->processesOf($job->id));
    $job = reset($late);
    if (!$job) {
      return NULL;
    }
    $cause = Text::t('@job (@schedule) was due @when, and has missed another run since.', [
      '@job' => $job->id,
      '@schedule' => $job->schedule,
      '@when' => Words::relative((int) $job->due, $status->now),
    ]);
    $cause .= count($late) > 1 ? ' ' . Text::t('In all, @count jobs have.', ['@count' => count($late)]) : '';
    $cause .= $job->kind === JobKind::Command ? ' ' . Text::t('Commands run only under drush cron, drucron:run or drucron:work, on Linux and with the extension.') : '';
    return new Finding('missed-turns', Severity::Warning, Text::t('Cron comes too seldom for its schedules'), $cause, self::remedy(), $job->id, Finding::command('run'));
  }

  /**
   * Cron is not late yet, but there is no sign of anything that starts it.
   */
  private function unproven(Status $status): ?Finding {
    if (count($status->recentRuns) >= self::HABIT || $status->processes || $status->lock !== NULL || $this->automatedInterval() > 0) {
      return NULL;
    }
    $everyRun = array_filter($status->jobs, fn (JobStatus $job): bool => $job->isWorked() && $job->schedule === '');
    $queues = array_intersect_key($status->queues, $everyRun);
    $waitingSince = min([$status->now, ...array_filter(array_column($queues, 'readySince'))]);
    $waited = $status->now - max($waitingSince, (int) $status->cronLast);
    $title = match (TRUE) {
      $status->recentRuns === [] => Text::t('Nothing has started cron through drucron yet'),
      $waited > self::GRACE => Text::t('Items have waited @span for cron to start', ['@span' => Words::span($waited)]),
      default => NULL,
    };
    return $title === NULL ? NULL : new Finding('no-trigger', Severity::Notice, $title, $this->triggers($status), self::remedy(), command: Finding::command('run'));
  }

  /**
   * Whether a run is under way, or a supervisor is there to start the next.
   */
  private function isTriggered(Status $status): bool {
    return $status->processes !== [] || $status->lock !== NULL || $this->manualRuns->supervisorSeen(FALSE) !== NULL;
  }

  /**
   * What the site itself does to start cron.
   */
  private function triggers(Status $status): string {
    $interval = $this->automatedInterval();
    // It is written past the cache of the state service.
    // phpcs:ignore DrupalPractice.Objects.GlobalDrupal
    $refused = \Drupal::keyValue('state')->get(JobLog::WRONG_KEY, 0);
    return ($refused > (int) $status->cronLast ? Text::t("Something called /cron/KEY with a wrong key @when, and was refused: give it the address on core's cron settings page.", ['@when' => Words::relative($refused, $status->now)]) . ' ' : '')
      . ($interval > 0 ? Text::t('Automated Cron starts it every @span, but only after a visit.', ['@span' => Words::span($interval)]) : Text::t('Automated Cron is off, so the site depends on a trigger from outside.'))
      . ($this->state->get('system.maintenance_mode') ? ' ' . Text::t("The site is in maintenance mode, which stops /cron/KEY and drucron's commands.") : '');
  }

  /**
   * What to do when cron is not started.
   */
  private static function remedy(): string {
    return Text::t('Start cron every five minutes from a crontab or a systemd timer, or keep drucron:work running. If one of those is set up, read its log: it has stopped, or fails before Drupal starts.');
  }

  /**
   * Automated Cron's interval, or 0 if it is off.
   */
  private function automatedInterval(): int {
    return (int) $this->config->get('automated_cron.settings')->get('interval');
  }

  /**
   * The longest time between runs, once there are enough to show a habit.
   *
   * @phpstan-param list<int> $runs
   */
  private static function longestGap(array $runs): ?int {
    return count($runs) < self::HABIT ? NULL : max(array_map(fn (int $later, int $earlier): int => $later - $earlier, array_slice($runs, 0, -1), array_slice($runs, 1)));
  }

}
