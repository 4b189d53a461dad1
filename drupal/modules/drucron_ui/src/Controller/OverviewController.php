<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Controller;

use Drupal\Core\Controller\ControllerBase;
use Drupal\Core\Url;
use Drupal\drucron\History\Backlogs;
use Drupal\drucron\Status\Diagnosis;
use Drupal\drucron\Status\Process;
use Drupal\drucron\Status\QueueStatus;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\StatusReader;
use Drupal\drucron\Status\Words;
use Drupal\drucron_ui\Cells;
use Drupal\drucron_ui\Charts;
use Drupal\drucron_ui\Timeline;

/**
 * The overview of jobs and queues.
 */
final class OverviewController extends ControllerBase {

  public function __construct(
    private readonly StatusReader $reader,
    private readonly Diagnosis $diagnosis,
    private readonly Backlogs $backlogs,
    private readonly Timeline $timeline,
    private readonly Charts $charts,
  ) {}

  /**
   * Builds the page.
   *
   * @phpstan-return array<string, mixed>
   */
  public function page(): array {
    $status = $this->reader->read();
    $words = new Words($status);
    $toJobs = [
      '#type' => 'link',
      '#title' => count(array_filter(array_column($status->jobs, 'enabled'))) . ' / ' . count($status->jobs),
      '#url' => Url::fromRoute('<none>', [], ['fragment' => 'drucron-jobs']),
    ];
    return Cells::page([
      'findings' => Cells::findings($this->diagnosis->all($status), $this->t('Nothing is wrong.')),
      'facts' => Cells::facts([
        [$this->t('Cron last ran'), $words->cronLast()],
        [$this->t('Jobs on'), $toJobs],
        [$this->t('Items ready'), number_format(array_sum(array_column($status->queues, 'ready')))],
        [$this->t('Lock'), $words->lock()],
      ]),
      'processes' => $status->processes ? [Cells::heading($this->t('Running now')), $this->processes($status)] : [],
      'timeline' => [Cells::heading($this->t('Recent runs')), $this->timeline->build(array_column($status->jobs, 'id'))],
      'queues' => [
        Cells::heading($this->t('Queues')),
        $this->queues($status),
        ...array_map(fn (string $line): array => Cells::tag('div', $line, 'drucron-quiet'), $words->stores()),
      ],
      'jobs' => [Cells::heading($this->t('Jobs')), $this->jobs($status)],
    ]);
  }

  /**
   * The table of processes.
   *
   * @phpstan-return array<string, mixed>
   */
  private function processes(Status $status): array {
    return [
      '#type' => 'table',
      '#attributes' => ['id' => 'drucron-processes'],
      '#header' => [$this->t('Job'), $this->t('For'), $this->t('Process'), $this->t('Stack, if slow')],
      '#rows' => array_map(fn (Process $process): array => [
        Cells::cell('text', $process->task()),
        Cells::cell('short', Words::span($process->busyFor)),
        Cells::cell('text', "{$process->name()} (" . Words::pulse($process) . ')'),
        Cells::cell('text', $process->stack === NULL ? '-' : Cells::tag('pre', Words::memory((int) $process->memory) . "\n$process->stack")),
      ], $status->processes),
    ];
  }

  /**
   * The table of queues.
   *
   * @phpstan-return array<string, mixed>
   */
  private function queues(Status $status): array {
    $samples = $this->backlogs->samples($status->now - 86400);
    $rows = [];
    $queues = $status->queues;
    // Among hundreds, those that hold something must not be searched for.
    uasort($queues, fn (QueueStatus $a, QueueStatus $b): int => self::isEmpty($a) <=> self::isEmpty($b));
    foreach ($queues as $id => $queue) {
      $series = array_replace($samples[$id] ?? $samples[''], [$status->now => (int) $queue->ready]);
      $rows[] = [
        Cells::cell('text', Cells::queueLink($queue->name)),
        Cells::cell('short', $this->charts->backlog($series, FALSE) ?: '-'),
        ...array_map(fn (string $figure): array => Cells::cell('number', $figure), array_values(Words::queue($queue))),
      ];
    }
    return [
      '#type' => 'table',
      '#attributes' => ['id' => 'drucron-queues'],
      '#header' => [
        $this->t('Queue'),
        $this->t('Backlog'),
        ...array_map(fn (\Stringable $label): array => Cells::cell('number', $label), array_values(QueueController::labels())),
      ],
      '#rows' => $rows,
      '#empty' => $this->t('No module has a queue.'),
    ];
  }

  /**
   * Whether a queue is known to hold nothing.
   */
  private static function isEmpty(QueueStatus $queue): bool {
    return $queue->ready === 0 && $queue->leased + $queue->delayed + $queue->aside === 0;
  }

  /**
   * The table of jobs.
   *
   * @phpstan-return array<string, mixed>
   */
  private function jobs(Status $status): array {
    $rows = [];
    foreach ($status->jobs as $job) {
      $words = (new Words($status))->job($job);
      $rows[] = [
        Cells::cell('text', Cells::jobLink($job->id)),
        Cells::cell('text', $words['schedule']),
        Cells::cell('short', Cells::badge($words['outcome'])),
        Cells::cell('short', $words['last']),
        Cells::cell('short', $words['took']),
        Cells::cell('short', $words['next']),
      ];
    }
    return [
      '#type' => 'table',
      '#attributes' => ['id' => 'drucron-jobs'],
      '#header' => [
        $this->t('Job'),
        $this->t('Schedule'),
        $this->t('Last outcome'),
        $this->t('Last run'),
        $this->t('Took'),
        $this->t('Next run'),
      ],
      '#rows' => $rows,
    ];
  }

}
