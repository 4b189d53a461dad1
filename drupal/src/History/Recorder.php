<?php

declare(strict_types=1);

namespace Drupal\drucron\History;

use Drucron\HookReport;
use Drucron\Outcome;
use Drucron\QueueReport;
use Drucron\StopReason;

/**
 * Turns what happens in one run into history.
 */
final class Recorder {

  /**
   * Quick jobs are written together, so that an idle run costs one write.
   */
  private const LONGEST_UNWRITTEN = 0.1;

  /**
   * When each running job started.
   *
   * @var array<string, float>
   */
  private array $started = [];

  /**
   * Entries that are yet to be written.
   *
   * @var list<\Drupal\drucron\History\Entry>
   */
  private array $unwritten = [];

  public function __construct(
    private readonly History $history,
    private readonly JobLog $log,
  ) {}

  /**
   * A job starts.
   */
  public function started(string $job): void {
    $this->started[$job] = microtime(TRUE);
    $this->log->job = $job;
    memory_reset_peak_usage();
  }

  /**
   * Says whose the next log messages are.
   */
  public function attribute(?string $job): void {
    $this->log->job = $job !== NULL && isset($this->started[$job]) ? $job : NULL;
  }

  /**
   * A job has ended. A queue that had nothing to do leaves no entry.
   */
  public function finished(HookReport|QueueReport $report): void {
    $entry = [
      'job' => $report->id,
      'started' => $this->started[$report->id],
      'seconds' => $report->seconds,
      'outcome' => self::outcome($report),
      'host' => (string) gethostname(),
      'error' => $report->error,
      'stack' => $report->stack,
      'memory' => memory_get_peak_usage(),
      'messages' => $this->log->take($report->id),
    ];
    unset($this->started[$report->id]);
    if ($report instanceof QueueReport) {
      $counts = [
        'succeeded' => $report->succeeded,
        'failed' => $report->failed,
        'postponed' => $report->delayed + $report->passedOver,
      ];
      if (!array_filter($counts) && in_array($entry['outcome'], ['succeeded', 'interrupted'], TRUE)) {
        return;
      }
      $entry += $counts + ['store' => $report->store->value];
    }
    $this->unwritten[] = new Entry(...$entry);
  }

  /**
   * A job could not start, or ended a process that could not record it.
   */
  public function failedElsewhere(string $job, string $outcome, string $error): void {
    if (!isset($this->started[$job])) {
      $this->unwritten[] = new Entry($job, microtime(TRUE), 0, $outcome, error: mb_scrub(mb_strcut($error, 0, 1000)));
    }
  }

  /**
   * Writes the entries, if they have waited for long enough or now is TRUE.
   */
  public function flush(bool $now = FALSE): void {
    if ($this->unwritten && ($now || microtime(TRUE) - $this->unwritten[0]->started > self::LONGEST_UNWRITTEN)) {
      $this->history->add(...$this->unwritten);
      $this->unwritten = [];
    }
  }

  /**
   * A report's outcome, as the history has it.
   */
  public static function outcome(HookReport|QueueReport $report): string {
    if ($report instanceof HookReport) {
      return $report->outcome === Outcome::NotReached ? 'interrupted' : $report->outcome->value;
    }
    return match (TRUE) {
      $report->stopReason === StopReason::Died => 'died',
      $report->stopReason === StopReason::Error, $report->failed > 0 => 'failed',
      $report->stopReason === StopReason::Suspended => 'suspended',
      $report->stopReason === StopReason::Interrupted => 'interrupted',
      default => 'succeeded',
    };
  }

}
