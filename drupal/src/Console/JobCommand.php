<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drucron\RunStatus;
use Drupal\drucron\Duration;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Run\JobResult;
use Drupal\drucron\Run\Readiness;
use Drupal\drucron\Run\RunResult;
use Symfony\Component\Console\Input\InputOption;
use Symfony\Component\HttpFoundation\RequestStack;

/**
 * The base of the commands that run jobs.
 */
abstract class JobCommand extends DrucronCommand {

  /**
   * The exit codes beside SUCCESS, FAILURE and INVALID.
   */
  public const LOCKED = 3;
  public const REFUSED = 4;
  public const INTERRUPTED = 5;

  private const IN_MAINTENANCE = Readiness::MAINTENANCE . ' --force runs jobs anyway.';

  private const COLORS = [
    'succeeded' => 'green',
    'failed' => 'red',
    'died' => 'red',
    'suspended' => 'yellow',
    'unfinished' => 'yellow',
    'interrupted' => 'yellow',
    'locked' => 'yellow',
    'paused' => 'yellow',
    'not reached' => 'yellow',
  ];

  /**
   * Whether jobs are under way.
   */
  private bool $running = FALSE;

  public function __construct(
    protected readonly Readiness $readiness,
    private readonly RequestStack $requests,
  ) {
    parent::__construct();
  }

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addOption('force', NULL, InputOption::VALUE_NONE, 'Even in maintenance mode, or with database updates pending');
  }

  /**
   * Whether jobs may run. Says why not, and warns of links that would be wrong.
   *
   * @param \Drupal\drucron\Console\Input $input
   *   The input.
   * @param \Drupal\drucron\Console\Output $output
   *   The output.
   * @param bool $canWait
   *   Whether the command pauses by itself while the site is being worked on.
   */
  protected function admit(Input $input, Output $output, bool $canWait = FALSE): bool {
    $reason = $this->readiness->obstacle() ?? match (TRUE) {
      $canWait || $input->flag('force') => NULL,
      $this->readiness->inMaintenance() => self::IN_MAINTENANCE,
      $this->readiness->hasPendingUpdates() => Readiness::UPDATES . ' Apply them first; --force runs jobs anyway.',
      default => NULL,
    };
    if ($reason !== NULL) {
      // With --quiet, a crontab must not mail for what passes by itself.
      $reason === self::IN_MAINTENANCE ? $output->note("Nothing was run. $reason") : $output->error("Nothing was run. $reason");
      $output->isJson() && $output->json(['status' => 'refused', 'reason' => $reason, 'jobs' => []]);
      return FALSE;
    }
    $address = $this->requests->getCurrentRequest()?->getSchemeAndHttpHost();
    $isDr = $input->raw->hasOption('url');
    if ($isDr ? $address === 'http://localhost' && !$input->text('url') && !getenv('DRUPAL_URI') : preg_match('~^https?://default$~D', (string) $address)) {
      $output->warning("Links that jobs make will point at $address. Give the site's address with " . ($isDr ? '--url.' : '--uri.'));
    }
    return TRUE;
  }

  /**
   * Runs jobs, reports what came of them, and returns the exit code.
   *
   * @param \Drupal\drucron\Console\Output $output
   *   The output.
   * @param \Drupal\drucron\Console\Progress $progress
   *   What the run shows its progress on.
   * @param \Closure(): \Drupal\drucron\Run\RunResult $start
   *   Runs the jobs.
   * @param bool $named
   *   Whether the jobs were asked for by name, so that each of them matters.
   */
  protected function runAndReport(Output $output, Progress $progress, \Closure $start, bool $named): int {
    $started = hrtime(TRUE);
    $pid = getmypid();
    $this->running = TRUE;
    // Without job processes, a job's exit(0) must not look like a success.
    register_shutdown_function(function () use ($pid, $output, $progress): void {
      if ($this->running && getmypid() === $pid) {
        $progress->clear();
        $output->error('A job ended the process. drucron:log tells which.');
        register_shutdown_function(static fn () => exit(self::FAILURE));
      }
    });
    try {
      $run = $start();
    }
    finally {
      $this->running = FALSE;
      $progress->clear();
    }
    $seconds = (hrtime(TRUE) - $started) / 1e9;
    $output->isJson() ? $this->printJson($output, $run, $seconds) : $this->printTable($output, $run, $seconds, $named);

    $outcomes = array_column($run->jobs, 'outcome');
    return match (TRUE) {
      $run->status === RunStatus::Interrupted, $run->status === RunStatus::LockLost => self::INTERRUPTED,
      in_array(JobOutcome::Failed, $outcomes, TRUE), in_array(JobOutcome::Died, $outcomes, TRUE) => self::FAILURE,
      $run->status === RunStatus::Locked, $named && in_array(JobOutcome::Locked, $outcomes, TRUE) => self::LOCKED,
      $named && in_array(JobOutcome::Paused, $outcomes, TRUE) => self::REFUSED,
      default => self::SUCCESS,
    };
  }

  /**
   * Prints the report for scripts.
   */
  private function printJson(Output $output, RunResult $run, float $seconds): void {
    $output->json([
      'status' => $run->status->value,
      'seconds' => round($seconds, 6),
      'jobs' => array_values(array_map(fn (JobResult $result): array => [
        'job' => $result->job,
        'outcome' => $result->outcome->value,
        'seconds' => round($result->seconds, 6),
        'error' => $result->error,
      ] + ($result->stop === NULL ? [] : [
        'succeeded' => $result->succeeded,
        'failed' => $result->failed,
        'set_aside' => $result->setAside,
        'delayed' => $result->delayed,
        'passed_over' => $result->passedOver,
        'stop_reason' => $result->stop->value,
        'store' => $result->store?->value,
      ]), $run->jobs)),
    ]);
  }

  /**
   * Prints the report for people.
   */
  private function printTable(Output $output, RunResult $run, float $seconds, bool $named): void {
    $hidden = $named ? [] : [JobOutcome::Empty, JobOutcome::NotDue];
    $shown = array_filter($run->jobs, fn (JobResult $result): bool => !in_array($result->outcome, $hidden, TRUE));
    if ($shown) {
      $output->table(['Job', 'Outcome', 'Time', 'Details'], array_map(fn (JobResult $result): array => [
        $result->job,
        strtr($result->outcome->value, '_', ' '),
        $result->seconds > 0 ? Duration::format($result->seconds) : '',
        match ($result->outcome) {
          JobOutcome::Locked => 'Another process is running it.',
          JobOutcome::Paused => 'drucron:resume ends the pause.',
          default => $result->details(),
        },
      ], $shown), self::COLORS);
    }
    $failures = array_keys(array_filter($shown, fn (JobResult $result): bool => $result->outcome->isFailure()));
    $time = Duration::format($seconds);
    match ($run->status) {
      RunStatus::Completed => $output->line($shown ? "Finished in $time." : 'Nothing was due.'),
      RunStatus::TimeLimit => $output->line("Stopped at the time limit, after $time."),
      RunStatus::Exhausted => $output->line("Stopped after $time, before memory ran out."),
      RunStatus::Locked => $output->note('Cron is running elsewhere. drucron:status tells where.'),
      RunStatus::Interrupted => $output->error("Interrupted after $time. Unfinished items are back in their queues."),
      RunStatus::LockLost => $output->error('Another process took this one for dead or stuck, and took over.'),
    };
    $failures && $output->error('Failed: ' . implode(', ', $failures) . '.');
  }

}
