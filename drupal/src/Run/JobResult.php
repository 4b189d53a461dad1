<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\HookReport;
use Drucron\QueueReport;
use Drucron\StopReason;
use Drupal\drucron\History\Recorder;
use Drupal\drucron\Schedule\Duration;

/**
 * What came of one job, in a form that can pass between processes.
 */
final class JobResult {

  /**
   * Outcomes that hide all later ones when results are added up.
   */
  private const GRAVITY = [
    'died', 'failed', 'interrupted', 'suspended', 'unfinished', 'succeeded', 'empty', 'locked', 'not_due',
  ];

  /**
   * Constructs a result.
   *
   * @param string $job
   *   The job id.
   * @param string $outcome
   *   As in the history, or unfinished, empty, locked, not_due or not_reached.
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
   * @param string|null $stop
   *   For a queue, a value of \Drucron\StopReason.
   * @param string|null $store
   *   For a queue, native or portable.
   * @param string|null $error
   *   The last error.
   */
  public function __construct(
    public readonly string $job,
    public readonly string $outcome,
    public readonly float $seconds = 0,
    public readonly int $succeeded = 0,
    public readonly int $failed = 0,
    public readonly int $delayed = 0,
    public readonly int $passedOver = 0,
    public readonly int $setAside = 0,
    public readonly ?string $stop = NULL,
    public readonly ?string $store = NULL,
    public readonly ?string $error = NULL,
  ) {}

  /**
   * Reads a report of the extension.
   */
  public static function fromReport(HookReport|QueueReport $report): self {
    if ($report instanceof HookReport) {
      return new self($report->id, $report->outcome->value, $report->seconds, error: $report->error);
    }
    $outcome = Recorder::outcome($report);
    if ($outcome === 'succeeded' && $report->succeeded + $report->delayed + $report->requeued === 0) {
      $outcome = match ($report->stopReason) {
        StopReason::Locked, StopReason::NotDue => $report->stopReason->value,
        StopReason::Drained => 'empty',
        default => 'not_reached',
      };
    }
    $outcome = $outcome === 'succeeded' && $report->passedOver > 0 ? 'unfinished' : $outcome;
    return new self($report->id, $outcome, $report->seconds, $report->succeeded, $report->failed, $report->delayed, $report->passedOver, $report->setAside, $report->stopReason->value, $report->store->value, $report->error);
  }

  /**
   * This result and a later one of the same job, as one.
   */
  public function plus(self $later): self {
    return new self(
      $this->job,
      current(array_intersect(self::GRAVITY, [$this->outcome, $later->outcome])) ?: $later->outcome,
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
   * Whether the job, or one of its items, failed.
   */
  public function isFailure(): bool {
    return $this->outcome === 'failed' || $this->outcome === 'died';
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
    $more = $this->stop === StopReason::Budget->value ? 'out of time' : NULL;
    return implode(', ', array_filter([...$parts, $more, $this->error]));
  }

  /**
   * One line for a log.
   */
  public function describe(): string {
    return rtrim("$this->job $this->outcome after " . Duration::format($this->seconds) . ': ' . $this->details(), ': ');
  }

}
