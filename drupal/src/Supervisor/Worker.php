<?php

declare(strict_types=1);

namespace Drupal\drucron\Supervisor;

use Drucron\HookReport;
use Drucron\Process;
use Drucron\QueueReport;
use Drucron\RunStatus;
use Drupal\Component\Utility\Bytes;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Run\JobResult;
use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\Readiness;
use Drupal\drucron\Run\RunObserverInterface;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\RunSummary;

/**
 * The life of a worker process: it takes one task at a time from its parent.
 *
 * A task's "do" is one of these:
 * - job: run one job.
 * - finish: set system.cron_last.
 * - survey: rescue the dead, and list the jobs.
 * - count: count the items of queues that are not in core's table.
 */
final class Worker implements RunObserverInterface {

  /**
   * How long the hook or item in hand may go on once the parent has died.
   */
  private const ORPHAN_GRACE = 10;

  /**
   * Bounds the age of whatever modules keep where no refresh reaches.
   */
  private const LIFETIME = 3600;

  private const UPDATE_CHECK_INTERVAL = 30;

  /**
   * To the parent.
   */
  private Channel $channel;

  /**
   * What Launcher has sent.
   *
   * @var array<string, mixed>
   */
  private array $orders;

  /**
   * Of the site when this process started.
   */
  private string $generation;

  /**
   * The job in hand, once it has started.
   */
  private ?Job $job = NULL;

  /**
   * When this process started.
   */
  private float $born;

  /**
   * When the site was last checked for a reason to stop.
   */
  private float $checked = 0;

  /**
   * When pending updates were last looked for and none found.
   */
  private float $upToDate = -INF;

  public function __construct(
    private readonly JobRunner $runner,
    private readonly Survey $survey,
    private readonly Refresher $refresher,
    private readonly Readiness $readiness,
    private readonly ConnectionKeeper $keeper,
  ) {}

  /**
   * Works until the parent closes the channel.
   *
   * @phpstan-param array<string, mixed> $orders
   */
  public function serve(Channel $channel, array $orders): void {
    [$this->channel, $this->orders, $this->born] = [$channel, $orders, Pool::now()];
    if ($obstacle = $this->readiness->obstacle()) {
      $channel->send(['event' => 'refused', 'reason' => $obstacle]);
      return;
    }
    Process::followParent($orders['parent'], self::ORPHAN_GRACE);
    $this->keeper->prepare();
    $this->generation = $this->refresher->generation($orders['root']);
    // The first task should not have to wait for these to load.
    $this->whyPaused(TRUE);
    $this->runner->rescue();
    $this->runner->due(new RunRequest(force: TRUE));
    $channel->send(['event' => 'ready']);

    while ($channel->fill()) {
      if ($task = $channel->next()) {
        $channel->send(['event' => 'answer'] + $this->answer($task));
      }
      else {
        Channel::await([$channel], 60);
      }
    }
  }

  /**
   * {@inheritdoc}
   */
  public function started(Job $job): void {
    $this->job = $job;
    $this->report(new JobResult($job->id, 'succeeded'));
  }

  /**
   * {@inheritdoc}
   */
  public function progress(QueueReport $report): bool {
    $this->report(JobResult::fromReport($report));
    if (!$this->channel->fill() || $this->isTooLarge()) {
      return FALSE;
    }
    return Pool::now() - $this->checked < 1 || $this->keeper->persist(fn (): bool => !$this->isOutdated() && $this->whyPaused() === NULL);
  }

  /**
   * {@inheritdoc}
   */
  public function finished(HookReport|QueueReport $report): void {
    $result = JobResult::fromReport($report);
    $this->channel->send(['event' => 'finished', 'cause' => $result->outcome === 'died' ? $result->error : NULL]);
  }

  /**
   * Deals with a task, if this process still may.
   *
   * @phpstan-param array<string, mixed> $task
   *
   * @phpstan-return array<string, mixed>
   */
  private function answer(array $task): array {
    if ($task['do'] === 'count') {
      return ['counts' => $this->survey->count($task['queues'])];
    }
    $this->refresher->begin();
    if ($this->keeper->persist($this->isOutdated(...))) {
      return ['leaving' => 'the site was deployed or its caches were rebuilt', 'outdated' => TRUE];
    }
    if ($reason = $this->whyPaused($task['paused'] ?? FALSE)) {
      return ['paused' => $reason];
    }
    if ($task['do'] === 'survey') {
      $this->runner->rescue();
      return ['survey' => $this->survey->take($task['queues'], $task['hooks']), 'leaving' => $this->whyLeave(FALSE)];
    }
    $answer = $task['do'] === 'job'
      ? $this->runJob($task)
      : ['status' => $this->runner->run(new RunRequest(jobs: [], setCronLast: TRUE))->status->value];
    $this->keeper->mend();
    $this->refresher->end();
    return $answer + ['leaving' => $this->whyLeave(TRUE)];
  }

  /**
   * Runs a job.
   *
   * @phpstan-param array<string, mixed> $task
   *
   * @phpstan-return array<string, mixed>
   */
  private function runJob(array $task): array {
    $this->job = NULL;
    $request = new RunRequest(
      jobs: [$task['job']],
      force: $task['force'],
      timeLimit: $task['timeLimit'] ?? 0,
      hookSchedule: $task['resident'] ? $this->survey->hookSchedule() : NULL,
      budget: $task['budget'] ?? NULL,
      observer: $this,
      evenIfOff: $task['evenIfOff'] ?? FALSE,
      waitOutSuspensions: !$task['resident'],
      beforeBatch: $this->refresher->forgetData(...),
    );
    $run = $this->runner->run($request);
    $result = RunSummary::of($run)->results[$task['job']] ?? new JobResult($task['job'], 'not_due');
    $job = $run->jobs[$task['job']] ?? NULL;
    return [
      'status' => $run->status->value,
      'result' => (array) ($run->status === RunStatus::Locked ? new JobResult($task['job'], 'locked') : $result),
      'due' => $job === NULL ? NULL : $this->keeper->persist(fn (): ?int => $this->survey->dueTime($job, $request)),
      'suspendedFor' => $run->suspensions[$task['job']] ?? NULL,
    ];
  }

  /**
   * Tells the parent how far the job is, which shows that it is not stuck.
   */
  private function report(JobResult $soFar): void {
    $this->channel->send([
      'event' => 'progress',
      'result' => (array) $soFar,
      'timeLimit' => $this->job->options->timeLimit ?? 0,
    ]);
  }

  /**
   * Whether the site has changed in a way that takes a new process.
   */
  private function isOutdated(): bool {
    $this->checked = Pool::now();
    return $this->refresher->generation($this->orders['root']) !== $this->generation;
  }

  /**
   * Why no job may run now, or NULL.
   *
   * @param bool $thorough
   *   Whether to look for pending updates even if that was done lately.
   */
  private function whyPaused(bool $thorough = FALSE): ?string {
    if ($this->orders['force']) {
      return NULL;
    }
    if ($this->readiness->inMaintenance()) {
      return Readiness::MAINTENANCE;
    }
    if ($thorough || Pool::now() - $this->upToDate > self::UPDATE_CHECK_INTERVAL) {
      $this->upToDate = $this->readiness->hasPendingUpdates() ? -INF : Pool::now();
    }
    return $this->upToDate === -INF ? Readiness::UPDATES : NULL;
  }

  /**
   * Why this process should make way for a new one, or NULL.
   */
  private function whyLeave(bool $afterJob): ?string {
    return match (TRUE) {
      // Not after a survey, or too low a limit would let no job run at all.
      $afterJob && $this->isTooLarge() => 'it has grown to ' . (memory_get_usage(TRUE) >> 20) . ' MB',
      $this->keeper->inTransaction() => 'a job has left a transaction open',
      Pool::now() - $this->born > self::LIFETIME => 'it is an hour old',
      default => NULL,
    };
  }

  /**
   * Whether this process is past its memory limit, or close to PHP's.
   */
  private function isTooLarge(): bool {
    $phpLimit = (string) ini_get('memory_limit');
    return memory_get_usage(TRUE) > min($this->orders['memoryLimit'], (int) $phpLimit > 0 ? Bytes::toNumber($phpLimit) * 0.75 : INF);
  }

}
