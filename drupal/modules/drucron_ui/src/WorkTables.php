<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\Core\StringTranslation\StringTranslationTrait;
use Drupal\drucron\Backlog\Backlogs;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Status\JobNames;
use Drupal\drucron\Status\QueueSizes;
use Drupal\drucron\Status\QueueStatus;
use Drupal\drucron\Status\Section;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\Words;
use Drupal\drucron_enqueue\GroupProgress;
use Symfony\Component\HttpFoundation\Request;

/**
 * Shows the work that is waiting: in queues, in backlogs and in groups.
 */
final class WorkTables {

  use StringTranslationTrait;

  private const MOST = 50;

  public function __construct(
    private readonly QueueSizes $sizes,
    private readonly Charts $charts,
    private readonly JobNames $names,
    private readonly Actions $actions,
    private readonly Backlogs $backlogs,
  ) {}

  /**
   * The tables of the overview.
   *
   * @phpstan-return array<mixed>
   */
  public function all(Status $status, Request $request): array {
    $samples = $this->sizes->samples($status->now - 86400);
    $all = $status->queues;
    // Among hundreds, those that hold something must not be searched for.
    uasort($all, fn (QueueStatus $a, QueueStatus $b): int => self::urgency($b) <=> self::urgency($a));
    $backlogs = array_filter($all, fn (QueueStatus $queue): bool => !Job::isQueue($queue->id));
    [$queues, $more] = Cells::first(self::MOST, array_diff_key($all, $backlogs), 'queues', $request);
    $rows = [];
    foreach ($queues + $backlogs as $id => $queue) {
      $rows[Job::isQueue($id) ? 'queues' : 'backlogs'][] = [
        Cells::cell('text', [
          'name' => Cells::named($this->names->of($id), $id, Job::isQueue($id) ? Cells::queueUrl($queue->name) : Cells::jobUrl($id)),
          'worker' => isset($status->jobs[$id]) ? [] : Cells::tag('span', $this->t('no worker'), 'drucron-badge drucron--warning'),
          'bar' => $this->progress($queue),
        ]),
        Cells::cell('short', $this->charts->backlog(self::series($samples, $queue, $status->now), FALSE) ?: '-'),
        ...array_map(fn (array $fact): array => Cells::cell('number', $fact[1]), $this->facts($queue)),
      ];
    }
    return [
      Cells::heading($this->t('Queues')),
      $this->table('queues', $this->t('Queue'), $rows['queues'] ?? []) + ['#empty' => $this->t('No module has a queue.')],
      $more,
      ...array_map(fn (string $line): array => Cells::tag('div', $line, 'drucron-quiet'), (new Words($status))->stores()),
      isset($rows['backlogs']) ? [
        Cells::heading($this->t('Backlogs')),
        $this->table('backlogs', $this->t('Backlog'), $rows['backlogs']),
      ] : [],
      ...array_map($this->section(...), array_filter($status->sections, fn (Section $section): bool => (bool) $section->rows)),
    ];
  }

  /**
   * The figures of a queue or a backlog, each after its label.
   *
   * @phpstan-return list<array{\Stringable, string}>
   */
  public function facts(QueueStatus $queue): array {
    $figures = Words::queue($queue);
    $figures['failed'] = $queue->failed === NULL && $queue->aside === 0 ? '-' : $figures['aside'];
    $labels = $this->labels(Job::isQueue($queue->id));
    return array_map(fn (string $name, \Stringable $label): array => [$label, $figures[$name]], array_keys($labels), $labels);
  }

  /**
   * A bar for a backlog that is on its way to a fixed whole, as in a reindex.
   *
   * @phpstan-return array<mixed>
   */
  public function progress(QueueStatus $queue): array {
    $done = $queue->ready > 0 ? $this->backlogs->find($queue->id)?->countDone() : NULL;
    return $done === NULL ? [] : [
      self::bar($done, $total = $done + $queue->ready, $this->names->of($queue->id)),
      Cells::tag('div', $this->t('@done of @total done', [
        '@done' => number_format($done),
        '@total' => number_format($total),
      ]), 'drucron-quiet'),
    ];
  }

  /**
   * A week of what a queue or a backlog has held.
   *
   * @phpstan-return array<string, mixed>
   */
  public function chart(QueueStatus $queue, int $now): array {
    return $this->charts->backlog(self::series($this->sizes->samples(0, $queue->id), $queue, $now), TRUE);
  }

  /**
   * The names of the figures that a queue has, or else a backlog.
   *
   * @phpstan-return array<string, \Stringable>
   */
  private function labels(bool $isQueue): array {
    $pace = ['rate' => $this->t('Rate'), 'drain' => $this->t('Drained in')];
    return !$isQueue ? ['ready' => $this->t('Waiting'), 'failed' => $this->t('Failed')] + $pace : [
      'ready' => $this->t('Ready'),
      'leased' => $this->t('Leased'),
      'delayed' => $this->t('Delayed'),
      'aside' => $this->t('Set aside'),
      'oldest' => $this->t('Oldest'),
    ] + $pace + ['store' => $this->t('Store')];
  }

  /**
   * The table of "queues" or of "backlogs".
   *
   * @phpstan-param list<array<mixed>> $rows
   *
   * @phpstan-return array<string, mixed>
   */
  private function table(string $kind, \Stringable $title, array $rows): array {
    $header = [$title, Cells::optional($this->t('Last day'))];
    foreach ($this->labels($kind === 'queues') as $name => $label) {
      $header[] = in_array($name, ['ready', 'aside', 'failed'], TRUE) ? Cells::cell('number', $label) : Cells::optional($label, 'number');
    }
    return ['#type' => 'table', '#attributes' => ['id' => "drucron-$kind"], '#header' => $header, '#rows' => $rows];
  }

  /**
   * A submodule's table. A group gets a bar and its buttons.
   *
   * @phpstan-return array<mixed>
   */
  private function section(Section $section): array {
    // A phone has room for a group's state, progress and time left.
    $optional = ($section->entries[0] ?? NULL) instanceof GroupProgress ? [1, 4, 5, 6, 7] : [];
    $header = array_map(fn (int $column, string $label): mixed => in_array($column, $optional, TRUE) ? Cells::optional($label) : $label, array_keys($section->headers), $section->headers);
    $rows = [];
    foreach ($section->rows as $index => $row) {
      $entry = $section->entries[$index] ?? NULL;
      $rows[] = [
        Cells::cell('text', [
          'name' => Cells::tag('div', $row[0]),
          'bar' => $entry instanceof GroupProgress ? self::bar($entry->done + $entry->failed, $entry->total, $row[0]) : [],
          'buttons' => $entry instanceof GroupProgress ? $this->actions->ofGroup($entry) : [],
        ]),
        ...array_map(fn (string $text): array => Cells::cell('short', $text), array_slice($row, 1)),
      ];
    }
    return [
      Cells::tag('h2', $section->title),
      [
        '#type' => 'table',
        '#attributes' => ['id' => "drucron-$section->name"],
        '#header' => $header,
        '#rows' => $rows,
      ],
    ];
  }

  /**
   * A bar.
   *
   * @phpstan-return array<string, mixed>
   */
  private static function bar(int $done, int $total, string $label): array {
    return [
      '#type' => 'inline_template',
      '#template' => '<progress max="{{ total }}" value="{{ done }}" aria-label="{{ label }}"></progress>',
      '#context' => ['total' => max($total, 1), 'done' => $done, 'label' => $label],
    ];
  }

  /**
   * A queue's samples, and what it holds now.
   *
   * @phpstan-param array<string, array<int, int>> $samples
   *
   * @phpstan-return array<int, int>
   */
  private static function series(array $samples, QueueStatus $queue, int $now): array {
    return array_replace($samples[$queue->id] ?? $samples[''], [$now => (int) $queue->ready]);
  }

  /**
   * Work or trouble ranks first, then items that come later, then nothing.
   */
  private static function urgency(QueueStatus $queue): int {
    return $queue->ready !== 0 || $queue->leased + $queue->aside + $queue->failing > 0 ? 2 : (int) ($queue->delayed > 0);
  }

}
