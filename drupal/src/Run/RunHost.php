<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\HookReport;
use Drucron\Host;
use Drucron\Outcome;
use Drucron\Queue;
use Drucron\QueueReport;
use Drucron\StopReason;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Queue\SuspendQueueException;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\History\Recorder;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Queue\StoredItem;
use Drupal\drucron\Schedule\Timetable;

/**
 * Drupal, as the extension sees it during one run.
 */
final class RunHost extends Host {

  /**
   * The jobs of the run.
   *
   * @var array<string, \Drupal\drucron\Job\Job>
   */
  public array $jobs = [];

  /**
   * The ids of the jobs that have started, as keys.
   *
   * @var array<string, true>
   */
  public array $started = [];

  /**
   * The seconds that each suspended queue last asked for, where followed.
   *
   * @var array<string, float|null>
   */
  public array $suspensions = [];

  /**
   * Whether items may have been claimed since a worker was last called.
   */
  private bool $claimed = TRUE;

  /**
   * The job and the item that were last set aside.
   *
   * @var list<string>
   */
  private array $lastSetAside = [];

  public function __construct(
    private readonly RunRequest $request,
    private readonly TimeInterface $time,
    private readonly ConnectionKeeper $keeper,
    private readonly Timetable $timetable,
    private readonly CronLog $log,
    private readonly ItemAccess $items,
    public readonly Recorder $recorder,
  ) {}

  /**
   * The queue, with a worker that does RunRequest::$beforeBatch first.
   */
  public function follow(Queue $queue, \Closure $beforeBatch, bool $batched): Queue {
    $worker = function (mixed $data) use ($queue, $beforeBatch, $batched): void {
      if ($this->claimed || !$batched) {
        $this->claimed = FALSE;
        $beforeBatch();
      }
      try {
        ($queue->worker)($data);
      }
      catch (SuspendQueueException $e) {
        $this->suspensions[Job::QUEUE_PREFIX . $queue->name] = $e->getDelay();
        throw $e;
      }
    };
    return new Queue(...['worker' => $worker] + get_object_vars($queue));
  }

  /**
   * {@inheritdoc}
   */
  public function now(): int {
    // The native store needs the time for the lease of every batch.
    $this->claimed = TRUE;
    return (int) $this->time->getCurrentTime();
  }

  /**
   * {@inheritdoc}
   */
  public function inTransaction(): bool {
    return $this->keeper->inTransaction();
  }

  /**
   * {@inheritdoc}
   */
  public function starting(string $job): bool {
    $this->keeper->mend();
    $definition = $this->jobs[$job];
    $schedule = $this->request->scheduleOf($definition);
    if ($schedule !== NULL && !$this->keeper->persist(fn (): bool => $this->timetable->takeTurn($job, $schedule, $this->request->force))) {
      return FALSE;
    }
    $this->recorder->attribute(NULL);
    if ($definition->kind === JobKind::Hook) {
      $this->keeper->persist(fn () => $this->log->hookStarting($definition->provider));
    }
    $this->started[$job] = TRUE;
    $this->request->observer?->started($definition);
    $this->recorder->started($job);
    return TRUE;
  }

  /**
   * {@inheritdoc}
   */
  public function failed(string $job, \Throwable $error): bool {
    $mended = $this->keeper->mend();
    $this->recorder->attribute($job);
    $this->keeper->persist(fn () => $this->log->exception($error));
    return $mended;
  }

  /**
   * {@inheritdoc}
   */
  public function suspended(string $job): void {
    $this->keeper->persist(fn () => $this->log->suspended(Job::nameOf($job)));
  }

  /**
   * {@inheritdoc}
   */
  public function progress(QueueReport $report): bool {
    $this->keeper->persist($this->recorder->flush(...));
    return $this->request->observer?->progress($report) ?? TRUE;
  }

  /**
   * {@inheritdoc}
   */
  public function finished(HookReport|QueueReport $report): void {
    $job = $this->jobs[$report->id];
    if ($job->kind === JobKind::Hook) {
      $this->log->hookEnded($job->provider, $report->seconds);
    }
    $this->recorder->finished($report);
    // After a death, nothing else in this process gets to write.
    $died = $report instanceof HookReport ? $report->outcome === Outcome::Died : $report->stopReason === StopReason::Died;
    $this->keeper->persist(fn () => $this->recorder->flush($died));
    $this->request->observer?->finished($report);
  }

  /**
   * {@inheritdoc}
   */
  public function died(string $job, ?string $item, string $error): void {
    $this->recorder->failedElsewhere($job, 'died', $error);
    $this->keeper->persist(fn () => $this->log->died($job, $item, $error));
    // The suspect may end this process too.
    $this->keeper->persist(fn () => $this->recorder->flush(TRUE));
  }

  /**
   * {@inheritdoc}
   */
  public function setAside(string $job, string $item, string $error): void {
    $this->lastSetAside = [$job, $item];
    $this->keeper->persist(fn () => $this->log->setAside($job, $item, $error));
  }

  /**
   * {@inheritdoc}
   */
  public function giveBack(string $job, string $item, string $fingerprint, int $heldUntil): bool {
    try {
      $left = new StoredItem($item, $fingerprint, $heldUntil);
      $isAside = $this->lastSetAside === [$job, $item];
      $this->keeper->persist(fn () => $this->items->giveBack(Job::nameOf($job), $left, $isAside));
      return TRUE;
    }
    catch (\Throwable) {
      // The queue's own turn logs why. Past its lease, the item is free anyway.
      return $heldUntil < $this->time->getCurrentTime();
    }
  }

  /**
   * {@inheritdoc}
   */
  public function rollBack(): void {
    $this->keeper->rollBack();
  }

}
