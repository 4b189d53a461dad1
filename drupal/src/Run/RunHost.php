<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\Death;
use Drucron\HookReport;
use Drucron\Host;
use Drucron\QueueReport;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Queue\StoredItem;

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
   * The job and the item that were last set aside.
   *
   * @var list<string>
   */
  private array $lastSetAside = [];

  /**
   * Constructs the host.
   *
   * @phpstan-param \Closure(\Drupal\drucron\Job\Job): bool $isDue
   * @phpstan-param (\Closure(int, \Drupal\drucron\Run\JobResult, bool): void)|null $show
   */
  public function __construct(
    private readonly TimeInterface $time,
    private readonly ConnectionKeeper $keeper,
    private readonly Pauses $pauses,
    private readonly ItemAccess $items,
    private readonly Reporter $reporter,
    private readonly \Closure $isDue,
    private readonly ?\Closure $show,
  ) {}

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
  public function isPaused(string $job): bool {
    return $this->keeper->persist(fn (): bool => $this->pauses->isPaused($job));
  }

  /**
   * {@inheritdoc}
   */
  public function starting(string $job): bool {
    $this->started && $this->keeper->mend();
    if (!$this->keeper->persist(fn (): bool => ($this->isDue)($this->jobs[$job]))) {
      return FALSE;
    }
    $this->started[$job] = TRUE;
    $this->show?->__invoke(0, new JobResult($job, JobOutcome::NotReached), FALSE);
    $this->reporter->started($this->jobs[$job]);
    return TRUE;
  }

  /**
   * {@inheritdoc}
   */
  public function failed(string $job, \Throwable $error): bool {
    $reconnected = $this->keeper->mend();
    $this->reporter->failed($job, $error);
    return $reconnected;
  }

  /**
   * {@inheritdoc}
   */
  public function itemFailed(string $job, string $item, string $error): void {
    $this->reporter->itemFailed($job, $item, $error);
  }

  /**
   * {@inheritdoc}
   */
  public function suspended(string $job): void {
    $this->reporter->suspended($job);
  }

  /**
   * {@inheritdoc}
   */
  public function progress(QueueReport $report): bool {
    $this->show?->__invoke(0, JobResult::fromReport($report), FALSE);
    return TRUE;
  }

  /**
   * {@inheritdoc}
   */
  public function finished(HookReport|QueueReport $report): void {
    $this->reporter->finished($this->jobs[$report->id], $report);
    $this->show?->__invoke(0, JobResult::fromReport($report), TRUE);
  }

  /**
   * {@inheritdoc}
   */
  public function died(string $job, ?string $item, string $error): void {
    $this->reporter->died($job, $item, $error);
  }

  /**
   * {@inheritdoc}
   */
  public function rescued(Death $death): void {
    $this->reporter->rescued($death);
  }

  /**
   * {@inheritdoc}
   */
  public function setAside(string $job, string $item, string $error): void {
    $this->lastSetAside = [$job, $item];
    $this->reporter->setAside($job, $item, $error);
  }

  /**
   * {@inheritdoc}
   */
  public function giveBack(string $job, string $item, string $fingerprint, int $heldUntil, int $from): bool {
    try {
      $left = new StoredItem($item, $fingerprint, $heldUntil);
      $until = $this->lastSetAside === [$job, $item] ? NULL : $from;
      $this->keeper->persist(fn () => $this->items->giveBack(Job::nameOf($job), $left, $until));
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
