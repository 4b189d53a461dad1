<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\HookReport;
use Drucron\QueueReport;
use Drucron\StopReason;
use Drucron\Store;
use Drupal\drucron\Duration;
use Drupal\drucron\Job\JobOutcome;

/**
 * What came of one job.
 */
final class JobResult {

  /**
   * Constructs a result.
   *
   * @param string $job
   *   The job id.
   * @param \Drupal\drucron\Job\JobOutcome $outcome
   *   How it ended.
   * @param float $seconds
   *   Working time.
   * @param int $succeeded
   *   Items.
   * @param int $failed
   *   Items.
   * @param int $delayed
   *   Items.
   * @param int $passedOver
   *   Items that kept asking to be requeued.
   * @param int $setAside
   *   Of the failed items.
   * @param \Drucron\StopReason|null $stop
   *   For a queue, why it stopped.
   * @param \Drucron\Store|null $store
   *   For a queue, the store that it went through.
   * @param string|null $error
   *   The last error.
   */
  public function __construct(
    public readonly string $job,
    public readonly JobOutcome $outcome,
    public readonly float $seconds = 0,
    public readonly int $succeeded = 0,
    public readonly int $failed = 0,
    public readonly int $delayed = 0,
    public readonly int $passedOver = 0,
    public readonly int $setAside = 0,
    public readonly ?StopReason $stop = NULL,
    public readonly ?Store $store = NULL,
    public readonly ?string $error = NULL,
  ) {}

  /**
   * Reads a report of the extension.
   */
  public static function fromReport(HookReport|QueueReport $report): self {
    if ($report instanceof HookReport) {
      return new self($report->id, JobOutcome::from($report->outcome->value), $report->seconds, error: $report->error);
    }
    $outcome = JobOutcome::ofStarted($report);
    if ($outcome === JobOutcome::Succeeded) {
      $outcome = match (TRUE) {
        $report->passedOver > 0 => JobOutcome::Unfinished,
        $report->succeeded + $report->delayed + $report->requeued > 0 => $outcome,
        $report->stopReason === StopReason::Drained => JobOutcome::Empty,
        $report->stopReason === StopReason::Throttled => JobOutcome::NotDue,
        default => JobOutcome::tryFrom($report->stopReason->value) ?? JobOutcome::NotReached,
      };
    }
    return new self($report->id, $outcome, $report->seconds, $report->succeeded, $report->failed, $report->delayed, $report->passedOver, $report->setAside, $report->stopReason, $report->store, $report->error);
  }

  /**
   * This result and a later one of the same job, as one.
   */
  public function plus(self $later): self {
    return new self(
      $this->job,
      $this->outcome->plus($later->outcome),
      $this->seconds + $later->seconds,
      $this->succeeded + $later->succeeded,
      $this->failed + $later->failed,
      $this->delayed + $later->delayed,
      max($this->passedOver, $later->passedOver),
      $this->setAside + $later->setAside,
      $later->stop ?? $this->stop,
      $later->store ?? $this->store,
      $later->error ?? $this->error,
    );
  }

  /**
   * How many items are out of the way, for good or for now.
   */
  public function moved(): int {
    return $this->succeeded + $this->failed + $this->delayed;
  }

  /**
   * The counts and the error, for people.
   */
  public function details(): string {
    $counts = array_filter([
      'done' => $this->succeeded,
      'failed' => $this->failed,
      'set aside' => $this->setAside,
      'delayed' => $this->delayed,
      'passed over' => $this->passedOver,
    ]);
    $parts = array_map(fn (string $what, int $count): string => number_format($count) . " $what", array_keys($counts), $counts);
    $more = match ($this->stop) {
      StopReason::Budget => 'out of time',
      StopReason::Throttled => 'waiting for its rate limit',
      StopReason::Outage => 'slowed down until an item succeeds',
      default => NULL,
    };
    return implode(', ', array_filter([...$parts, $more, $this->error]));
  }

  /**
   * One line for a log.
   */
  public function describe(): string {
    return rtrim("$this->job {$this->outcome->value} after " . Duration::format($this->seconds) . ': ' . $this->details(), ': ');
  }

}
