<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Controller;

use Drupal\Component\Render\FormattableMarkup;
use Drupal\Core\Controller\ControllerBase;
use Drupal\Core\Logger\RfcLogLevel;
use Drupal\Core\Pager\PagerManagerInterface;
use Drupal\drucron\Duration;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Status\Diagnosis;
use Drupal\drucron\Status\Entry;
use Drupal\drucron\Status\History;
use Drupal\drucron\Status\JobNames;
use Drupal\drucron\Status\StatusReader;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Drupal\drucron_ui\Actions;
use Drupal\drucron_ui\BacklogItems;
use Drupal\drucron_ui\Cells;
use Drupal\drucron_ui\Charts;
use Drupal\drucron_ui\CommandSteps;
use Drupal\drucron_ui\Progress;
use Drupal\drucron_ui\ScheduleFields;
use Drupal\drucron_ui\WorkTables;
use Symfony\Component\HttpKernel\Exception\NotFoundHttpException;

/**
 * A job's page.
 */
final class JobController extends ControllerBase {

  private const RUNS = 200;
  private const RUNS_PER_PAGE = 10;

  public function __construct(
    private readonly StatusReader $reader,
    private readonly Diagnosis $diagnosis,
    private readonly History $history,
    private readonly Charts $charts,
    private readonly PagerManagerInterface $pagers,
    private readonly JobNames $names,
    private readonly Actions $actions,
    private readonly Progress $progress,
    private readonly WorkTables $work,
    private readonly CommandSteps $steps,
    private readonly ScheduleFields $schedules,
    private readonly BacklogItems $items,
  ) {}

  /**
   * Builds the page.
   *
   * @phpstan-return array<string, mixed>
   */
  public function page(string $job): array {
    $status = $this->reader->read();
    $current = $status->jobs[Cells::fromPath($job)] ?? throw new NotFoundHttpException();
    $words = (new Words($status))->job($current);
    $queue = $status->queues[$current->id] ?? NULL;
    $backlog = $current->kind === JobKind::Backlog ? $queue : NULL;
    $runs = $this->history->recent($current->id, self::RUNS);

    return ['#title' => new FormattableMarkup('@name', ['@name' => Text::visible($this->names->of($current->id))])] + Cells::page([
      'progress' => $this->progress->build($status, $current->id),
      'findings' => $this->actions->findingsOf($status, $this->diagnosis->all($status), $current->id),
      'facts' => Cells::facts([
        [$this->t('Id'), $current->id],
        [$this->t('Schedule'), $this->schedules->describe($current)],
        [$this->t('Last outcome'), Cells::badge($words['outcome'])],
        [$this->t('Last run'), $words['last']],
        [$this->t('Took'), $words['took']],
        [$this->t('Next run'), $words['next']],
        ...($current->kind === JobKind::Queue && $queue !== NULL ? [[$this->t('Items'), Cells::queueLink($queue->name)]] : []),
        ...($backlog === NULL ? [] : $this->work->facts($backlog)),
      ]),
      'bar' => Cells::part('bar', $backlog === NULL ? [] : $this->work->progress($backlog)),
      'actions' => $this->actions->bar($status, $current->id),
      'backlog' => Cells::part('backlog', $backlog === NULL ? [] : $this->work->chart($backlog, $status->now)),
      'items' => Cells::part('items', $backlog === NULL || $backlog->error !== NULL ? [] : $this->items->build($backlog->id, $status->now)),
      'steps' => Cells::part('steps', $current->kind === JobKind::Command ? $this->steps->build($current->id) : []),
      'history' => Cells::part('history', [
        Cells::heading($this->t('History')),
        $this->charts->durations($runs),
        $this->runs($runs),
        ['#type' => 'pager'],
      ]),
    ]);
  }

  /**
   * A page of the history.
   *
   * @phpstan-param list<\Drupal\drucron\Status\Entry> $runs
   *
   * @phpstan-return array<string, mixed>
   */
  private function runs(array $runs): array {
    $page = $this->pagers->createPager(count($runs), self::RUNS_PER_PAGE)->getCurrentPage();
    return [
      '#type' => 'table',
      '#attributes' => ['id' => 'drucron-history'],
      '#header' => [
        $this->t('Started'),
        $this->t('Outcome'),
        Cells::optional($this->t('Took')),
        Cells::optional($this->t('Items')),
        Cells::optional($this->t('Memory')),
        Cells::optional($this->t('Host')),
        $this->t('Error and messages'),
      ],
      '#rows' => array_map($this->row(...), array_slice($runs, $page * self::RUNS_PER_PAGE, self::RUNS_PER_PAGE)),
      '#empty' => $this->t('No run is recorded. A queue that is found empty leaves no entry.'),
    ];
  }

  /**
   * A run's row. Its key lets it stay as it is when newer ones come.
   *
   * @phpstan-return array<string, mixed>
   */
  private function row(Entry $run): array {
    return [
      'data-key' => "$run->started $run->seconds",
      'data' => [
        Cells::cell('time', $this->charts->when($run->started)),
        Cells::cell('short', Cells::badge($run->verdict())),
        Cells::cell('short', Duration::format($run->seconds)),
        Cells::cell('short', Words::itemsOf($run)),
        Cells::cell('short', Words::memory($run->memory)),
        Cells::cell('short', $run->host),
        Cells::cell('text', $this->details($run)),
      ],
    ];
  }

  /**
   * A run's error, and folded away its stack and messages.
   *
   * @phpstan-return array<string, mixed>
   */
  private function details(Entry $run): array {
    $lines = array_map(fn (array $message): string => sprintf('[%s] %s: %s', RfcLogLevel::getLevels()[$message['level']] ?? $message['level'], $message['channel'], $message['text']), $run->messages);
    $folded = fn (\Stringable $summary, string $text): array => $text === '' ? [] : [
      '#type' => 'inline_template',
      '#template' => '<details><summary class="drucron-quiet">{{ summary }}</summary>{{ text }}</details>',
      '#context' => ['summary' => $summary, 'text' => Cells::tag('pre', $text)],
    ];
    return [
      'error' => $run->error === NULL ? [] : Cells::tag('pre', $run->error),
      'stack' => $folded($this->t('Where it was slow'), (string) $run->stack),
      'messages' => $folded($this->formatPlural(count($lines), '1 message', '@count messages'), implode("\n", $lines)),
    ];
  }

}
