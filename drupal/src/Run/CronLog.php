<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\RunStatus;
use Drupal\Core\Config\ConfigFactoryInterface;
use Drupal\Core\State\StateInterface;
use Drupal\Core\StreamWrapper\PublicStream;
use Drupal\Core\Utility\Error;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;
use Psr\Log\LoggerInterface;

/**
 * Writes the cron channel. Where core has an entry, this has the same one.
 */
final class CronLog {

  /**
   * In state: when and why a heartbeat last had no connection of its own.
   */
  public const HEARTBEAT_PROBLEM = 'drucron.heartbeat_problem';

  /**
   * In state: when jobs last ran as root, and the folder that is another's.
   */
  public const RAN_AS_ROOT = 'drucron.ran_as_root';

  /**
   * The placeholders for the hook that has ended and is yet to be logged.
   *
   * @var array<string, string>
   */
  private array $previous = [];

  public function __construct(
    private readonly LoggerInterface $logger,
    private readonly ConfigFactoryInterface $config,
    private readonly StateInterface $state,
  ) {}

  /**
   * A job starts. Core has entries for hooks only.
   */
  public function starting(Job $job): void {
    $message = $this->previous ? 'Starting execution of @module_cron(), execution of @module_previous_cron() took @time.' : 'Starting execution of @module_cron().';
    $job->kind === JobKind::Hook ? $this->detail($message, ['@module' => $job->provider] + $this->previous) : $this->hooksDone();
  }

  /**
   * A job has ended. The next entry mentions that of a hook.
   */
  public function ended(Job $job, float $seconds): void {
    if ($job->kind === JobKind::Hook) {
      $this->previous = ['@module_previous' => $job->provider, '@time' => round($seconds * 1000, 2) . 'ms'];
    }
  }

  /**
   * No hook follows for now.
   */
  public function hooksDone(): void {
    if ($this->previous) {
      $this->detail('Execution of @module_previous_cron() took @time.', $this->previous);
    }
  }

  /**
   * Something threw.
   */
  public function exception(\Throwable $error): void {
    // PHP's own trace would quote arguments, and an item's payload is one.
    $frames = [];
    foreach ($error->getTrace() as $depth => $frame) {
      $place = isset($frame['file'], $frame['line']) ? "{$frame['file']}({$frame['line']})" : '[internal function]';
      $frames[] = "#$depth $place: " . ($frame['class'] ?? '') . ($frame['type'] ?? '') . "{$frame['function']}()";
    }
    $this->logger->error(Error::DEFAULT_ERROR_MESSAGE, ['@backtrace_string' => implode("\n", $frames)] + Error::decodeException($error));
  }

  /**
   * A worker suspended its queue.
   */
  public function suspended(string $queue): void {
    $this->logger->debug('A worker for @queue queue suspended further processing of the queue.', ['@queue' => $queue]);
  }

  /**
   * A hook or an item ended a process.
   */
  public function died(string $job, ?string $item, string $error): void {
    $message = $item === NULL
      ? 'The job @job ended its process, and will run last next time: @error'
      : 'Item @item of @job ended its process: @error';
    $this->logger->error($message, ['@job' => $job, '@item' => $item ?? '', '@error' => $error]);
  }

  /**
   * An item was set aside.
   */
  public function setAside(string $job, string $item, string $error): void {
    $this->logger->error('Item @item of @job was set aside until it is retried or discarded: @error', [
      '@job' => $job,
      '@item' => $item,
      '@error' => $error,
    ]);
  }

  /**
   * A job does not run because its schedule or its file is wrong.
   */
  public function brokenSchedule(Job $job): void {
    $this->logger->error('The job @job does not run, because its @part is wrong: @error', [
      '@job' => $job->id,
      '@part' => $job->wrongPart(),
      '@error' => $job->scheduleProblem(),
    ]);
  }

  /**
   * The heartbeat had to use the run's connection. At most once an hour.
   */
  public function heartbeatProblem(string $error): void {
    if (abs(time() - ($this->state->get(self::HEARTBEAT_PROBLEM)[0] ?? 0)) > 3600) {
      $this->state->set(self::HEARTBEAT_PROBLEM, [time(), $error]);
      $this->logger->warning("The heartbeat could open no database connection, and used the run's: @error", ['@error' => $error]);
    }
  }

  /**
   * Warns, once an hour, if jobs run as root while the site's files are not.
   */
  public function checkUser(): void {
    $folder = function_exists('posix_geteuid') && posix_geteuid() === 0 ? realpath(PublicStream::basePath()) : FALSE;
    if ($folder && fileowner($folder) + filegroup($folder) > 0 && abs(time() - ($this->state->get(self::RAN_AS_ROOT)[0] ?? 0)) > 3600) {
      $this->state->set(self::RAN_AS_ROOT, [time(), $folder]);
      $this->logger->warning('Jobs run as root, so the web server may be unable to write the files that they make. Run them as the owner of @folder.', ['@folder' => $folder]);
    }
  }

  /**
   * The run goes on in the process that began it.
   */
  public function noJobProcesses(string $error): void {
    $this->logger->warning('Job processes do not start, so the jobs share one process: @error', ['@error' => $error]);
  }

  /**
   * The cron service's run has ended.
   */
  public function runEnded(RunStatus $status): void {
    match ($status) {
      RunStatus::Completed, RunStatus::TimeLimit => $this->logger->info('Cron run completed.'),
      RunStatus::Exhausted => $this->logger->warning('Cron run stopped early, because it was running out of memory or time. The next run goes on.'),
      RunStatus::Locked => $this->logger->warning('Attempting to re-run cron while it is already running.'),
      RunStatus::Interrupted => $this->logger->warning('Cron run was interrupted. Unfinished items are back in their queues.'),
      RunStatus::LockLost => $this->logger->warning('Cron run stopped, because another process took it for dead or stuck and took over.'),
    };
  }

  /**
   * Logs an entry of the kind that core's "detailed cron logging" turns on.
   *
   * @phpstan-param array<string, string> $context
   */
  private function detail(string $message, array $context): void {
    $this->previous = [];
    if ($this->config->get('system.cron')->get('logging')) {
      $this->logger->info($message, $context);
    }
  }

}
