<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drucron\HookReport;
use Drucron\QueueReport;
use Drupal\Core\StringTranslation\StringTranslationTrait;
use Drupal\drucron\Duration;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Status\Entry;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;

/**
 * What came of Run now, in words.
 */
final class RunSummary {

  use StringTranslationTrait;

  public function __construct(
    // NULL if the run has left no trace.
    private readonly ?JobOutcome $outcome,
    private readonly bool $isCron = FALSE,
    private readonly ?string $error = NULL,
    private readonly float $seconds = 0,
    // Items; NULL for a job that is no queue.
    private readonly ?int $succeeded = NULL,
    private readonly int $failed = 0,
    private readonly int $postponed = 0,
  ) {}

  /**
   * Reads a report of the extension.
   */
  public static function of(HookReport|QueueReport $report): self {
    $counts = $report instanceof HookReport
      ? []
      : [$report->succeeded, $report->failed, $report->delayed + $report->passedOver];
    return new self(JobOutcome::from($report->outcome->value), FALSE, $report->error, $report->seconds, ...$counts);
  }

  /**
   * Adds up the history's entries, of which each process writes its own.
   *
   * @phpstan-param non-empty-array<\Drupal\drucron\Status\Entry> $runs
   */
  public static function ofHistory(array $runs): self {
    $told = current(array_filter($runs, fn (Entry $run): bool => $run->outcome !== JobOutcome::Succeeded)) ?: reset($runs);
    $seconds = max(array_map(fn (Entry $run): float => $run->started + $run->seconds, $runs)) - min(array_column($runs, 'started'));
    $names = Job::hasItems($told->job) ? ['succeeded', 'failed', 'postponed'] : [];
    $counts = array_map(fn (string $name): int => array_sum(array_column($runs, $name)), $names);
    return new self($told->outcome, FALSE, $told->error, $seconds, ...$counts);
  }

  /**
   * The message, as Drupal shows others.
   *
   * @phpstan-return array<string, mixed>
   */
  public function message(): array {
    $counts = Words::counts([
      'done' => (int) $this->succeeded,
      'failed' => $this->failed,
      'postponed' => $this->postponed,
    ]);
    $lines = [
      $this->isCron ? $this->ofCron() : $this->ofJob(),
      ...($this->failed + $this->postponed > 0 || ($this->succeeded > 0 && $this->outcome?->isFailure()) ? [$this->t('Items: @counts.', ['@counts' => $counts])] : []),
    ];
    return [
      '#theme' => 'status_messages',
      '#message_list' => [($this->outcome?->isFailure() ? 'error' : ($this->outcome === JobOutcome::Succeeded ? 'status' : 'warning')) => $lines],
      '#status_headings' => [
        'status' => $this->t('Status message'),
        'warning' => $this->t('Warning message'),
        'error' => $this->t('Error message'),
      ],
    ];
  }

  /**
   * What came of a whole run.
   */
  private function ofCron(): \Stringable {
    return match ($this->outcome) {
      JobOutcome::Succeeded => $this->t('Cron ran successfully.'),
      JobOutcome::Died => $this->t('A job ended the request before cron had finished. The findings name it.'),
      default => $this->t('Cron did not finish a run. The findings say why.'),
    };
  }

  /**
   * What came of one job.
   */
  private function ofJob(): \Stringable {
    $values = [
      '@error' => Text::visible(Words::brief($this->error)),
      '@took' => Duration::format($this->seconds),
      '@items' => Words::items((int) $this->succeeded),
    ];
    return match ($this->outcome) {
      NULL => $this->t('The run has left no result. The findings and the history may say why.'),
      JobOutcome::Failed => $this->error === NULL ? $this->t('Not every item succeeded.') : $this->t('The job did not succeed: @error', $values),
      JobOutcome::Died => $this->t('The job ended its process: @error', $values),
      JobOutcome::Locked => $this->t('The job, or a cron run without drucron, is running already.'),
      JobOutcome::Suspended => $this->t('After @items the worker suspended its queue: @error', $values),
      JobOutcome::Unfinished => $this->t('The job finished @items. Others keep asking to be requeued.', $values),
      JobOutcome::Empty => $this->t('No item was ready. Those that wait after a failure or a delay can be retried on the page of the queue.'),
      JobOutcome::Succeeded => $this->succeeded === NULL ? $this->t('The job ran in @took.', $values) : $this->t('The job finished @items in @took.', $values),
      default => $this->succeeded > 0 ? $this->t('The job was stopped after @items.', $values) : $this->t('The job finished nothing: it was stopped, or waits for its rate limit.'),
    };
  }

}
