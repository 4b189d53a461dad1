<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drucron\RunStatus;
use Drupal\Component\Utility\Environment;
use Drupal\Core\CronInterface;
use Drupal\Core\KeyValueStore\KeyValueExpirableFactoryInterface;
use Drupal\Core\KeyValueStore\KeyValueStoreExpirableInterface;
use Drupal\Core\Session\AccountInterface;
use Drupal\drucron\Availability;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Status\Entry;
use Drupal\drucron\Status\History;
use Drupal\drucron\Status\Process;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\Unlocker;
use Symfony\Component\EventDispatcher\EventDispatcherInterface;
use Symfony\Component\HttpKernel\KernelEvents;

/**
 * Runs a job for the user, and keeps what came of it until a page has said so.
 *
 * The job starts after the response, so that no way of ending its process, and
 * no timeout of the web server, can leave the user without a page.
 */
final class RunNow {

  /**
   * The seconds in which a supervisor that lives has seen a request.
   */
  private const ANSWER_TIME = 6;

  /**
   * A run that shows no sign of life for so many seconds is over.
   */
  private const SILENCE = 15;

  /**
   * By user and job: when a run was asked for, last seen, and its result.
   */
  private readonly KeyValueStoreExpirableInterface $runs;

  public function __construct(
    private readonly ManualRuns $manualRuns,
    private readonly JobRunner $runner,
    private readonly CronInterface $cron,
    private readonly Availability $availability,
    private readonly Unlocker $unlocker,
    private readonly History $history,
    private readonly AccountInterface $account,
    private readonly EventDispatcherInterface $events,
    KeyValueExpirableFactoryInterface $keyValue,
  ) {
    $this->runs = $keyValue->get('drucron_ui.runs');
  }

  /**
   * Starts a job, or with Pauses::ALL cron, unless this is a double click.
   */
  public function start(string $job): void {
    $key = $this->key($job);
    if (!$this->runs->setWithExpireIfNotExists("$key click", TRUE, 1)) {
      return;
    }
    $this->runs->deleteMultiple(["$key seen", "$key result"]);
    $this->runs->setWithExpire($key, microtime(TRUE), ManualRuns::PATIENCE);
    $seen = $job === Pauses::ALL ? NULL : $this->manualRuns->supervisorSeen();
    $canRunHere = $job === Pauses::ALL || ($this->availability->extensionProblem() === NULL && !str_starts_with($job, Job::COMMAND_PREFIX));
    if ($seen !== NULL || !$canRunHere) {
      $this->manualRuns->set($job, FALSE);
    }
    if ($canRunHere) {
      $this->events->addListener(KernelEvents::TERMINATE, function () use ($job, $key, $seen): void {
        ignore_user_abort(TRUE);
        Environment::setTimeLimit(240);
        if ($seen === NULL || $this->takeBack($job, $seen)) {
          $this->run($job, $key);
        }
      });
    }
  }

  /**
   * Whether the user has started a job, and has not been told its result.
   */
  public function isOpen(string $job): bool {
    return $this->runs->has($this->key($job));
  }

  /**
   * What came of the user's run: once, as soon as it is over.
   */
  public function takeResult(Status $status, string $job): ?RunSummary {
    $key = $this->key($job);
    $since = $this->runs->get($key);
    $result = $since === NULL ? NULL : $this->runs->get("$key result") ?? $this->infer($status, $job, $key, $since);
    if ($result !== NULL) {
      $this->runs->deleteMultiple([$key, "$key click", "$key seen", "$key result"]);
    }
    return $result;
  }

  /**
   * The result of a run that another process did, or that has ended its own.
   */
  private function infer(Status $status, string $job, string $key, float $since): ?RunSummary {
    $processes = $job === Pauses::ALL ? $status->processes : $status->processesOf($job);
    $isRunning = array_filter($processes, fn (Process $process): bool => $process->isLive()) || ($job === Pauses::ALL && !$processes && $status->lock !== NULL);
    $last = $status->jobs[$job]->last ?? NULL;
    if ($processes && !$isRunning) {
      // That puts its death into the history.
      $this->unlocker->rescue();
      return $job === Pauses::ALL ? new RunSummary(JobOutcome::Died, TRUE) : NULL;
    }
    if (!$isRunning && $last !== NULL && $last->started >= $since && !$this->manualRuns->waits($job)) {
      return RunSummary::ofHistory(array_filter($this->history->recent($job, 200), fn (Entry $run): bool => $run->started >= $since) ?: [$last]);
    }
    if (!$isRunning && $this->manualRuns->waits($job) && ($status->queues[$job]->ready ?? NULL) === 0) {
      $this->manualRuns->set($job, TRUE);
      return new RunSummary(JobOutcome::Empty);
    }
    if ($isRunning || $this->manualRuns->waits($job)) {
      $this->runs->setWithExpire("$key seen", microtime(TRUE), ManualRuns::PATIENCE);
    }
    return microtime(TRUE) - $this->runs->get("$key seen", $since) > self::SILENCE ? new RunSummary(NULL) : NULL;
  }

  /**
   * Withdraws a request, if the supervisor that was last seen then is dead.
   */
  private function takeBack(string $job, float $seen): bool {
    for ($until = microtime(TRUE) + self::ANSWER_TIME; $this->manualRuns->waits($job) && ($this->manualRuns->supervisorSeen() ?? $seen) === $seen; usleep(100000)) {
      if (microtime(TRUE) > $until) {
        $this->manualRuns->noteSupervisor(FALSE);
        $this->manualRuns->set($job, TRUE);
        return TRUE;
      }
    }
    return FALSE;
  }

  /**
   * Runs a job or cron in this process.
   */
  private function run(string $job, string $key): void {
    if ($job === Pauses::ALL) {
      // It stands only if a job ends the process.
      register_shutdown_function(fn (): bool => $this->runs->setWithExpireIfNotExists("$key result", new RunSummary(JobOutcome::Died, TRUE), ManualRuns::PATIENCE));
      $result = new RunSummary($this->cron->run() ? JobOutcome::Succeeded : JobOutcome::Interrupted, TRUE);
    }
    else {
      $run = $this->runner->run(new RunRequest([$job], TRUE));
      $result = isset($run->jobs[$job]) ? RunSummary::of($run->jobs[$job]) : new RunSummary($run->status === RunStatus::Locked ? JobOutcome::Locked : JobOutcome::NotReached);
    }
    $this->runs->setWithExpire("$key result", $result, ManualRuns::PATIENCE);
  }

  /**
   * Under which key the user's run of a job is kept.
   */
  private function key(string $job): string {
    return $this->account->id() . ' ' . md5($job);
  }

}
