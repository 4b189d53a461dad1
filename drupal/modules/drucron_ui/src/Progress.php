<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\Core\StringTranslation\StringTranslationTrait;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Status\Process;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\Words;

/**
 * The part of a page that says what runs, and has the whole page follow that.
 */
final class Progress {

  use StringTranslationTrait;

  public function __construct(
    private readonly RunNow $runNow,
    private readonly ManualRuns $manualRuns,
  ) {}

  /**
   * Where a job or, with Pauses::ALL, the user's cron run stands.
   *
   * @phpstan-return array<string, mixed>
   */
  public function build(Status $status, string $job): array {
    $result = $this->runNow->takeResult($status, $job);
    $running = current(array_filter($status->processesOf($job), fn (Process $process): bool => $process->isLive()));
    $text = match (TRUE) {
      $running !== FALSE => $this->t('It has been running for @span, in @process. This page follows it.', [
        '@span' => Words::span($running->jobAge),
        '@process' => $running->name(),
      ]),
      $this->manualRuns->waits($job) => $this->manualRuns->supervisorSeen() === NULL
        ? (str_starts_with($job, Job::COMMAND_PREFIX) ? $this->t('It waits for the next cron run on the command line. This page follows it.') : $this->t('It waits for the next cron run. This page follows it.'))
        : $this->t('It waits for the supervisor. This page follows it.'),
      $this->runNow->isOpen($job) => $job === Pauses::ALL ? $this->t('Cron has been started. This page follows it.') : $this->t('It has been started. This page follows it.'),
      // Either may come to the job at any moment.
      $this->manualRuns->supervisorSeen(FALSE) !== NULL => $this->t('A supervisor is running. This page follows it.'),
      (bool) array_filter($status->processes, fn (Process $process): bool => $process->isLive()) => $this->t('Cron is running. This page follows it.'),
      default => NULL,
    };
    $news = array_filter(array_column($status->sections, 'entries', 'name')['progress'] ?? [], fn (array $entry): bool => $entry['job'] === $job);
    return [
      'result' => Cells::part('result', $result?->message() ?? []),
      'progress' => Cells::part('progress', $text === NULL ? [] : Cells::tag('p', $text, 'drucron-following')),
      'news' => Cells::part('news', array_map(fn (array $entry): array => Cells::tag('p', $entry['text']), $news)),
      '#attached' => ['library' => ['drucron_ui/follow']],
    ];
  }

}
