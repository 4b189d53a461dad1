<?php

declare(strict_types=1);

namespace Drupal\drucron\History;

use Drucron\Death;
use Drucron\HookReport;
use Drucron\QueueReport;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Job\JobOutcome;

/**
 * Writes each job's history as it ends, since the next one may never.
 */
final class HistoryWriter {

  /**
   * When each running job started.
   *
   * @var array<string, float>
   */
  private array $started = [];

  /**
   * The ids of the jobs that have had entries since the last pruning.
   *
   * @var array<string, string>
   */
  private array $written = [];

  public function __construct(
    private readonly History $history,
    private readonly JobLog $log,
    private readonly ConnectionKeeper $keeper,
  ) {}

  /**
   * A job starts.
   */
  public function started(string $job): void {
    $this->started[$job] = microtime(TRUE);
    memory_reset_peak_usage();
  }

  /**
   * A job has ended. A queue that had nothing to do leaves no entry.
   */
  public function finished(HookReport|QueueReport $report): void {
    $isQueue = $report instanceof QueueReport;
    $entry = new Entry(
      job: $report->id,
      started: $this->started[$report->id] ?? microtime(TRUE),
      seconds: $report->seconds,
      outcome: JobOutcome::ofStarted($report),
      host: (string) gethostname(),
      error: $report->error,
      stack: $report->stack,
      memory: memory_get_peak_usage(),
      store: $isQueue ? $report->store->value : NULL,
      succeeded: $isQueue ? $report->succeeded : 0,
      failed: $isQueue ? $report->failed : 0,
      postponed: $isQueue ? $report->delayed + $report->passedOver : 0,
      messages: $this->log->take($report->id),
    );
    unset($this->started[$report->id]);
    $isQuiet = $entry->outcome === JobOutcome::Succeeded || $entry->outcome === JobOutcome::Interrupted;
    if (!$isQueue || !$isQuiet || $entry->succeeded + $entry->postponed > 0) {
      $this->add($entry);
    }
  }

  /**
   * A job's process ended before it could write the entry itself.
   */
  public function rescued(Death $death): void {
    $this->add(new Entry(
      job: $death->job,
      started: $death->started ?: microtime(TRUE),
      seconds: $death->seconds,
      outcome: $death->overLimit ? JobOutcome::Failed : JobOutcome::Died,
      host: $death->host,
      error: $death->error,
      stack: $death->stack,
      memory: $death->memory,
      succeeded: $death->succeeded,
      failed: (int) ($death->item !== NULL),
    ));
  }

  /**
   * A job could not even be set up.
   */
  public function broken(string $job, string $error): void {
    $this->add(new Entry($job, microtime(TRUE), 0, JobOutcome::Failed, (string) gethostname(), mb_strimwidth(mb_scrub(strtr($error, ["\0" => '\x00'])), 0, 250, '...')));
  }

  /**
   * Keeps the jobs that have had entries within the history's bounds.
   */
  public function prune(): void {
    $this->history->prune(array_values($this->written));
    $this->written = [];
  }

  /**
   * Writes an entry.
   */
  private function add(Entry $entry): void {
    $this->keeper->persist(fn () => $this->history->add($entry));
    $this->written[$entry->job] = $entry->job;
  }

}
