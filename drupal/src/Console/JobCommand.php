<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drucron\Outcome;
use Drucron\RunStatus;
use Drupal\drucron\Process\Release;
use Drupal\drucron\Run\Readiness;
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
  public const INTERRUPTED = 5;

  private const IN_MAINTENANCE = Readiness::MAINTENANCE . ' --force runs jobs anyway.';

  /**
   * Whether jobs are under way.
   */
  private bool $running = FALSE;

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addOption('force', NULL, InputOption::VALUE_NONE, 'Even in maintenance mode, or with database updates pending');
  }

  /**
   * Whether jobs may run. Says why not, and warns of links that would be wrong.
   *
   * One that can wait pauses by itself while the site is being worked on.
   */
  protected function admit(Input $input, Output $output, bool $canWait = FALSE): bool {
    $reason = $this->get(Readiness::class)->obstacle() ?? match (TRUE) {
      $canWait || $input->flag('force') => NULL,
      $this->get(Readiness::class)->inMaintenance() => self::IN_MAINTENANCE,
      $this->get(Release::class)->hasPendingUpdates() => Readiness::UPDATES . ' Apply them first; --force runs jobs anyway.',
      default => NULL,
    };
    if ($reason !== NULL) {
      // With --quiet, a crontab must not mail for what passes by itself.
      $reason === self::IN_MAINTENANCE ? $output->note("Nothing was run. $reason") : $output->error("Nothing was run. $reason");
      if ($output->isJson()) {
        $output->json(['status' => 'refused', 'reason' => $reason, 'jobs' => []]);
      }
      return FALSE;
    }
    $address = $this->get(RequestStack::class)->getCurrentRequest()?->getSchemeAndHttpHost();
    $isDr = $input->raw->hasOption('url');
    if ($isDr ? $address === 'http://localhost' && !$input->text('url') && !getenv('DRUPAL_URI') : preg_match('~^https?://default$~D', (string) $address)) {
      $output->warning("Links that jobs make will point at $address. Give the site's address with " . ($isDr ? '--url.' : '--uri.'));
    }
    return TRUE;
  }

  /**
   * Runs jobs, and gives what Report::data() makes of that.
   *
   * @phpstan-param \Closure(): \Drupal\drucron\Run\RunResult $start
   * @phpstan-return array<string, mixed>
   */
  protected function runJobs(Output $output, Progress $progress, \Closure $start): array {
    $started = hrtime(TRUE);
    $run = $this->guard($output, $progress, $start);
    return Report::data($run, (hrtime(TRUE) - $started) / 1e9);
  }

  /**
   * Prints that, and gives the exit code. Each job that was named matters.
   *
   * @phpstan-param array<string, mixed> $report
   */
  protected static function report(Output $output, array $report, bool $named): int {
    $output->isJson() ? $output->json($report) : Report::table($output, $report, $named);
    $status = RunStatus::from($report['status']);
    $outcomes = array_column($report['jobs'], 'outcome');
    return match (TRUE) {
      $status === RunStatus::Interrupted, $status === RunStatus::LockLost => self::INTERRUPTED,
      array_filter($report['jobs'], Report::isFailure(...)) !== [] => self::FAILURE,
      $status === RunStatus::Locked, $named && in_array(Outcome::Locked->value, $outcomes, TRUE) => self::LOCKED,
      $named && in_array(Outcome::Paused->value, $outcomes, TRUE) => self::REFUSED,
      default => self::SUCCESS,
    };
  }

  /**
   * Runs jobs so that the exit code is a failure if one ends this process.
   */
  protected function guard(Output $output, ?Progress $progress, \Closure $start): mixed {
    $pid = getmypid();
    $this->running = TRUE;
    // Without job processes, a job's exit(0) must not look like a success.
    register_shutdown_function(function () use ($pid, $output, $progress): void {
      if ($this->running && getmypid() === $pid) {
        $progress?->clear();
        $output->error('A job ended the process. drucron:log tells which.');
        register_shutdown_function(static fn () => exit(self::FAILURE));
      }
    });
    try {
      return $start();
    }
    finally {
      $this->running = FALSE;
      $progress?->clear();
    }
  }

}
