<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\RunReport;
use Drucron\RunStatus;

/**
 * What came of a run. Jobs that were off or not due may be left out.
 */
final class RunResult {

  /**
   * Constructs a result.
   *
   * @phpstan-param array<string, \Drucron\HookReport|\Drucron\QueueReport> $jobs
   * @phpstan-param list<string> $owed
   */
  public function __construct(
    public readonly RunStatus $status,
    // By job id.
    public readonly array $jobs = [],
    // Whether job processes go on with it once this process has ended.
    public readonly bool $handedOver = FALSE,
    // The jobs that its time limit has left out, and that go first next time.
    public readonly array $owed = [],
  ) {}

  /**
   * Reads a report of the extension.
   */
  public static function of(RunReport $report): self {
    $jobs = array_column([...array_values($report->hooks), ...array_values($report->queues)], NULL, 'id');
    return new self($report->handedOver ? RunStatus::Completed : $report->status, $jobs, $report->handedOver, $report->owed);
  }

}
