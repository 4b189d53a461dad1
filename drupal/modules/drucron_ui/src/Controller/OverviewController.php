<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Controller;

use Drupal\Core\Controller\ControllerBase;
use Drupal\Core\Url;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Status\Diagnosis;
use Drupal\drucron\Status\JobNames;
use Drupal\drucron\Status\Process;
use Drupal\drucron\Status\QueueStatus;
use Drupal\drucron\Status\StatusReader;
use Drupal\drucron\Status\Words;
use Drupal\drucron_ui\Actions;
use Drupal\drucron_ui\Cells;
use Drupal\drucron_ui\JobTable;
use Drupal\drucron_ui\Progress;
use Drupal\drucron_ui\Timeline;
use Drupal\drucron_ui\WorkTables;
use Symfony\Component\HttpFoundation\Request;

/**
 * The overview of jobs and queues.
 */
final class OverviewController extends ControllerBase {

  public function __construct(
    private readonly StatusReader $reader,
    private readonly Diagnosis $diagnosis,
    private readonly WorkTables $work,
    private readonly Timeline $timeline,
    private readonly JobTable $jobs,
    private readonly JobNames $names,
    private readonly Actions $actions,
    private readonly Progress $progress,
  ) {}

  /**
   * Builds the page.
   *
   * @phpstan-return array<string, mixed>
   */
  public function page(Request $request): array {
    $status = $this->reader->read();
    $words = new Words($status);
    $live = array_filter($status->processes, fn (Process $process): bool => $process->isLive());
    // The table of what runs has each of them.
    $holders = count(array_filter(array_column($status->processes, 'holdsLock')));
    $toJobs = [
      '#type' => 'link',
      '#title' => count(array_filter(array_column($status->jobs, 'enabled'))) . ' / ' . count($status->jobs),
      '#url' => Url::fromRoute('<none>', [], ['fragment' => 'drucron-jobs']),
    ];
    return Cells::page([
      'progress' => $this->progress->build($status, Pauses::ALL),
      'findings' => $this->actions->findings($status, $this->diagnosis->all($status), $this->t('Nothing is wrong.')),
      'facts' => Cells::facts([
        [$this->t('Cron last ran'), $words->cronLast()],
        [$this->t('Jobs on'), $toJobs],
        [
          $this->t('Items ready'),
          (array_filter($status->queues, fn (QueueStatus $queue): bool => $queue->isEstimate && $queue->ready > 0) ? '~' : '') . number_format(array_sum(array_column($status->queues, 'ready'))),
        ],
        [
          $this->t('Lock'),
          $holders > 1 ? (string) $this->t('held by @count processes', ['@count' => $holders]) : $words->lock(),
        ],
      ]),
      'pause' => Cells::part('pause', isset($status->pauses[Pauses::ALL]) ? [] : $this->actions->pause($status, Pauses::ALL)),
      'processes' => $this->processes($this->t('Running now'), 'processes', $live),
      'killed' => $this->processes($this->t('Killed'), 'killed', array_diff_key($status->processes, $live)),
      'timeline' => Cells::part('timeline', [
        Cells::heading($this->t('Recent runs')),
        $this->timeline->build(array_column($status->jobs, 'id')),
      ]),
      'queues' => Cells::part('queues', $this->work->all($status, $request)),
      'jobs' => Cells::part('jobs', [Cells::heading($this->t('Jobs')), $this->jobs->build($status, $request)]),
    ]);
  }

  /**
   * A table of processes, if there are any.
   *
   * @phpstan-param array<\Drupal\drucron\Status\Process> $processes
   *
   * @phpstan-return array<mixed>
   */
  private function processes(\Stringable $heading, string $id, array $processes): array {
    $table = [
      '#type' => 'table',
      '#attributes' => ['id' => "drucron-$id"],
      '#header' => [
        $this->t('Job'),
        $this->t('For'),
        $this->t('Process'),
        Cells::optional($this->t('Stack, if slow')),
      ],
      '#rows' => array_map(fn (Process $process): array => [
        Cells::cell('text', $process->job === NULL ? $process->task() : [
          Cells::tag('div', $this->names->of($process->job)),
          Cells::tag('div', $process->task(), 'drucron-quiet'),
        ]),
        Cells::cell('short', Words::span($process->busyFor)),
        Cells::cell('text', "{$process->name()} (" . Words::pulse($process) . ')'),
        Cells::cell('text', $process->stack === NULL ? '-' : Cells::tag('pre', Words::memory((int) $process->memory) . "\n$process->stack")),
      ], array_values($processes)),
    ];
    return Cells::part($id, $processes ? [Cells::heading($heading), $table] : []);
  }

}
