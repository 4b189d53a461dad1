<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\Core\StringTranslation\StringTranslationTrait;
use Drupal\Core\Url;
use Drupal\Core\Utility\TableSort;
use Drupal\drucron\Status\JobNames;
use Drupal\drucron\Status\JobStatus;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Symfony\Component\HttpFoundation\Request;

/**
 * The list of jobs, which can be filtered and sorted.
 */
final class JobTable {

  use StringTranslationTrait;

  private const MOST = 100;

  public function __construct(private readonly JobNames $names, private readonly ScheduleFields $schedules) {}

  /**
   * The filter and the table.
   *
   * @phpstan-return array<string, mixed>
   */
  public function build(Status $status, Request $request): array {
    $column = fn (string $field, array $cell): array => ['field' => $field] + $cell;
    $header = [
      $column('name', ['data' => $this->t('Job')]),
      Cells::optional($this->t('Schedule')),
      $column('outcome', ['data' => $this->t('Last outcome'), 'sort' => 'asc']),
      $column('last', Cells::optional($this->t('Last run'))),
      $column('took', Cells::optional($this->t('Took'))),
      $column('next', ['data' => $this->t('Next run')]),
    ];
    $typed = Cells::typed($request, 'jobs');
    $words = new Words($status);
    $fitting = array_filter($status->jobs, fn (JobStatus $job): bool => $this->fits($job, $typed, $words));
    [$jobs, $more] = Cells::first(self::MOST, $this->sorted($fitting, $header, $request, $words), 'jobs', $request);
    $rows = array_map(function (JobStatus $job) use ($words): array {
      $texts = $words->job($job);
      return [
        Cells::cell('text', Cells::named($this->names->of($job->id), $job->id, Cells::jobUrl($job->id))),
        Cells::cell('text', $this->schedules->describe($job)),
        Cells::cell('short', Cells::badge($texts['outcome'])),
        Cells::cell('short', $texts['last']),
        Cells::cell('short', $texts['took']),
        Cells::cell('short', $texts['next']),
      ];
    }, $jobs);

    return [
      'filter' => Cells::search('jobs', $typed, $this->t('Name, id, outcome, "off" or "paused"'), $this->t('Filter'), 'drucron-filter', array_filter([
        'order' => Cells::typed($request, 'order'),
        'sort' => Cells::typed($request, 'sort'),
      ])),
      'table' => [
        '#type' => 'table',
        '#attributes' => ['id' => 'drucron-jobs'],
        '#header' => array_map(fn (array $cell): array => self::sortLink($cell, $header, $request), $header),
        '#rows' => $rows,
        '#empty' => $this->t('No job fits the filter.'),
      ],
      'more' => $more,
    ];
  }

  /**
   * Whether a job has every word that was typed.
   */
  private function fits(JobStatus $job, string $typed, Words $words): bool {
    $text = "{$this->names->of($job->id)} $job->id {$words->job($job)['outcome']}";
    // These would else be found in names, such as "backoffice".
    $states = [mb_strtolower(Text::t('off')) => !$job->enabled, mb_strtolower(Text::t('paused')) => $job->paused] + [
      'off' => !$job->enabled,
      'disabled' => !$job->enabled,
    ];
    return !array_filter(preg_split('/[\s"]+/u', mb_strtolower($typed)) ?: [], fn (string $word): bool => !($states[$word] ?? mb_stripos($text, $word) !== FALSE));
  }

  /**
   * A column's header. Core's link to sort by would lead to the page's top.
   *
   * @phpstan-param array<string, mixed> $cell
   * @phpstan-param list<array<string, mixed>> $header
   *
   * @phpstan-return array<string, mixed>
   */
  private static function sortLink(array $cell, array $header, Request $request): array {
    if (!isset($cell['field'])) {
      return $cell;
    }
    $isActive = TableSort::getOrder($header, $request)['sql'] === $cell['field'];
    $isUp = $isActive && TableSort::getSort($header, $request) === TableSort::ASC;
    $next = $isUp ? TableSort::DESC : TableSort::ASC;
    $query = ['order' => (string) $cell['data'], 'sort' => $next] + $request->query->all();
    $link = [
      '#type' => 'link',
      '#title' => [
        ['#markup' => $cell['data']],
        $isActive ? ['#theme' => 'tablesort_indicator', '#style' => $next] : [],
      ],
      '#url' => Url::fromRoute('drucron_ui.overview', [], ['query' => $query, 'fragment' => 'drucron-filter']),
    ];
    return [
      'data' => $link,
      'class' => [...$cell['class'] ?? [], 'sortable-heading', ...$isActive ? ['is-active'] : []],
    ]
      + ($isActive ? ['aria-sort' => $isUp ? 'ascending' : 'descending'] : []);
  }

  /**
   * Sorts the jobs. By default the failing ones come first, then a run's order.
   *
   * @phpstan-param array<\Drupal\drucron\Status\JobStatus> $jobs
   * @phpstan-param list<array<string, mixed>> $header
   *
   * @phpstan-return list<\Drupal\drucron\Status\JobStatus>
   */
  private function sorted(array $jobs, array $header, Request $request, Words $words): array {
    $field = TableSort::getOrder($header, $request)['sql'];
    $sign = TableSort::getSort($header, $request) === TableSort::DESC ? -1 : 1;
    $key = fn (JobStatus $job): mixed => match ($field) {
      'name' => mb_strtolower($this->names->of($job->id)),
      'last' => $job->last->started ?? 0,
      'took' => $job->last->seconds ?? 0,
      'next' => $job->isWorked() ? $job->due ?? 0 : INF,
      default => !$job->last?->outcome->isFailure() && $words->job($job)['outcome'] !== 'killed',
    };
    usort($jobs, fn (JobStatus $a, JobStatus $b): int => $sign * ($key($a) <=> $key($b)));
    return $jobs;
  }

}
