<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\HookReport;
use Drucron\QueueReport;
use Drucron\StopReason;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\drucron\Database\Conflict;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Database\Sessions;
use Drupal\drucron\Database\Transactions;
use Drupal\drucron\Database\WriteWatch;
use Drupal\drucron\Event\CronAliveEvent;
use Drupal\drucron\Event\CronFinishedEvent;
use Drupal\drucron\Event\Events;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Queue\StoredItem;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Drupal, as the extension sees it during one run.
 *
 * It cannot be a service, as its parent is missing without the extension.
 */
final class RunHost extends Reporter {

  /**
   * The ids of the jobs that have started, as keys.
   *
   * @var array<string, true>
   */
  public array $started = [];

  /**
   * Has a run's first job process make way, if it should.
   */
  public ?\Closure $check = NULL;

  /**
   * The database's limit on connections, and how many were last in use.
   *
   * @var array{limit: int, used: int}
   */
  private array $connections = ['limit' => 0, 'used' => 0];

  /**
   * Drupal's clock.
   */
  private readonly TimeInterface $time;

  /**
   * The pauses.
   */
  private readonly Pauses $pauses;

  /**
   * The transactions of the code that started the run.
   *
   * @var array<int, int>
   */
  private readonly array $callerDepths;

  /**
   * On the item in hand, if it has asked to be requeued.
   */
  private WriteWatch $writes;

  public function __construct(
    private readonly ContainerInterface $services,
    public RunRequest $request,
    private readonly ?ObserverInterface $observer,
    public readonly ?SiteLocks $locks,
  ) {
    parent::__construct($services->get(ConnectionKeeper::class), $services->get(JobContext::class), $services->get(CronLog::class), $services->get(Events::class));
    $this->time = $services->get('datetime.time');
    $this->pauses = $services->get(Pauses::class);
    $this->callerDepths = Transactions::depths();
  }

  /**
   * {@inheritdoc}
   */
  public function now(): int {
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
  public function rollBack(): void {
    Transactions::rollBack([]);
  }

  /**
   * {@inheritdoc}
   */
  public function interrupting(): bool {
    if ($this->context->stopsByItself || Transactions::areChanging()) {
      return FALSE;
    }
    Transactions::rollBack($this->callerDepths);
    return TRUE;
  }

  /**
   * {@inheritdoc}
   */
  public function watchWrites(): void {
    $this->writes = new WriteWatch($this->services->get('database'), $this->services->get('event_dispatcher'));
  }

  /**
   * {@inheritdoc}
   */
  public function hasWritten(): bool {
    return $this->writes->end();
  }

  /**
   * {@inheritdoc}
   */
  public function isPaused(string $job): bool {
    // Asked every second between items. On a lost connection, core's key-value
    // store would report no pause, and the next item would have to be repeated.
    if (isset($this->started[$job]) && !$this->keeper->inTransaction()) {
      $this->keeper->reconnectIfLost();
      $this->check?->__invoke();
    }
    return $this->keeper->retrying(fn (): bool => $this->pauses->isPaused($job));
  }

  /**
   * A scheduled queue that was found empty has had its time.
   */
  public function claimIfEmpty(QueueReport $queue): void {
    if ($queue->stopReason === StopReason::Drained && !isset($this->started[$queue->id])) {
      $this->claim($queue->id);
    }
  }

  /**
   * Whether a job is due. Its schedule then moves on.
   */
  private function claim(string $job): bool {
    return $this->keeper->retrying(fn (): bool => $this->services->get(Selection::class)->claim($this->request, $this->jobs[$job]));
  }

  /**
   * {@inheritdoc}
   */
  public function starting(string $job): bool {
    if ($this->started) {
      $this->keeper->reconnectIfLost();
    }
    if (!$this->claim($job)) {
      return FALSE;
    }
    $this->started[$job] = TRUE;
    $this->observer?->show(0, $job, NULL, FALSE);
    return parent::starting($job);
  }

  /**
   * {@inheritdoc}
   */
  public function progress(QueueReport $report): bool {
    $this->observer?->show(0, $report->id, $report, FALSE);
    return TRUE;
  }

  /**
   * {@inheritdoc}
   */
  public function finished(HookReport|QueueReport $report): void {
    parent::finished($report);
    $this->observer?->show(0, $report->id, $report, TRUE);
    $this->check?->__invoke();
  }

  /**
   * The third step of a cron run.
   */
  public function finish(): void {
    $this->context->enter(NULL);
    // Hooks take system.cron_last for the time of their last run.
    if ($this->isPaused(Pauses::ALL)) {
      $this->events->dispatch(new CronAliveEvent());
    }
    else {
      $this->keeper->retrying(fn (): mixed => $this->services->get('state')->set('system.cron_last', $this->time->getRequestTime()));
      $this->events->dispatch(new CronFinishedEvent());
    }
  }

  /**
   * {@inheritdoc}
   */
  public function giveBack(string $job, string $item, string $fingerprint, int $heldUntil, int $from): bool {
    try {
      $left = new StoredItem($item, $fingerprint, $heldUntil);
      $until = $this->lastSetAside === [$job, $item] ? NULL : $from;
      $this->keeper->retrying(fn (): mixed => $this->services->get(ItemAccess::class)->giveBack(Job::nameOf($job), $left, $until));
      return TRUE;
    }
    catch (\Throwable) {
      // The queue's own turn logs why. Past its lease, the item is free anyway.
      return $heldUntil < $this->now();
    }
  }

  /**
   * {@inheritdoc}
   */
  public function lockId(): string {
    return (string) $this->services->get('lock')->getLockId();
  }

  /**
   * {@inheritdoc}
   */
  public function freeLocks(string $lockId): int {
    // So that the service forgets them too. Some would release "cron" as well.
    if ($lockId === $this->lockId() && $this->locks?->holdsCronApart() !== FALSE) {
      $this->keeper->retrying(fn (): mixed => $this->services->get('lock')->releaseAll());
    }
    return $lockId === $this->lockId() ? 0 : $this->locks?->free($lockId) ?? 0;
  }

  /**
   * {@inheritdoc}
   */
  public function isConflict(\Throwable $error): bool {
    return Conflict::of($error, $this->services->get('database')) !== NULL;
  }

  /**
   * {@inheritdoc}
   */
  public function hasLostConnection(): bool {
    return ConnectionKeeper::probe($this->services->get('database')) !== NULL;
  }

  /**
   * {@inheritdoc}
   */
  public function isConnected(string $lockId): bool {
    return $this->keeper->retrying(fn (): bool => Sessions::exists($this->services->get('database'), $lockId));
  }

  /**
   * {@inheritdoc}
   */
  public function connectionLimit(): int {
    try {
      $this->connections = $this->keeper->retrying(fn (): array => Sessions::tightestLimit($this->services->get('database')));
    }
    catch (\Exception) {
      // The last figures stand. Statements that matter more report an outage.
    }
    return $this->connections['limit'];
  }

  /**
   * {@inheritdoc}
   */
  public function connectionsInUse(): int {
    return $this->connections['used'];
  }

}
