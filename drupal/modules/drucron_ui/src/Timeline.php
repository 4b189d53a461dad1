<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\Core\Database\Connection;
use Drupal\Core\StringTranslation\StringTranslationTrait;
use Drupal\drucron\Duration;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Status\JobNames;
use Drupal\drucron\Text;

/**
 * Draws the recent cron runs, to show which job took the time.
 */
final class Timeline {

  use StringTranslationTrait;

  private const RUNS = 8;
  private const COLORS = 6;

  /**
   * The pause between two jobs, in milliseconds, that still makes one run.
   */
  private const PAUSE = 2000;

  public function __construct(
    private readonly Connection $database,
    private readonly Charts $charts,
    private readonly JobNames $names,
  ) {}

  /**
   * The timeline.
   *
   * @param list<string> $jobs
   *   The ids of the jobs that have a page.
   *
   * @phpstan-return array<string, mixed>
   */
  public function build(array $jobs): array {
    $runs = $this->runs(count($jobs));
    $totals = [];
    foreach (array_merge(...array_map(array_values(...), $runs)) as $entry) {
      $totals[$entry->job] = ($totals[$entry->job] ?? 0) + $entry->microseconds / 1e6;
    }
    arsort($totals);
    $named = array_map(strval(...), array_slice(array_keys($totals), 0, self::COLORS));

    $legend = [];
    foreach ($this->shares($totals, $named) as $color => [$name, $seconds]) {
      $legend[] = [
        'color' => $color,
        'name' => in_array($name, $jobs, TRUE) ? Cells::link($this->names->of($name), Cells::jobUrl($name)) : Text::visible($name),
        'took' => Duration::format($seconds),
      ];
    }
    $times = array_map(fn (array $run): array => array_map(fn (\stdClass $entry): float => $entry->microseconds / 1e6, $run), $runs);
    $longest = max([0.000001, ...array_map(array_sum(...), $times)]);
    $rows = [];
    foreach ($runs as $index => $run) {
      $parts = [];
      foreach ($this->shares($times[$index], $named) as $color => [$name, $seconds]) {
        $parts[] = [
          'color' => $color,
          'percent' => round(100 * $seconds / $longest, 2),
          'label' => Text::visible($this->names->of($name)) . ': ' . Duration::format($seconds),
        ];
      }
      $rows[] = [
        'when' => $this->charts->when(min(array_column($run, 'started')) / 1e3),
        'took' => Duration::format(array_sum($times[$index])),
        'failures' => count(array_filter($run, fn (\stdClass $row): bool => JobOutcome::from($row->outcome)->isFailure())),
        'parts' => $parts,
      ];
    }
    return ['#theme' => 'drucron_timeline', '#runs' => $rows, '#legend' => $legend];
  }

  /**
   * The history's latest entries, grouped into the runs that they came from.
   *
   * @return list<array<string, \stdClass>>
   *   The newest first; each by job id.
   */
  private function runs(int $jobs): array {
    $sql = 'SELECT [job], [started], [microseconds], [outcome] FROM {drucron_history} ORDER BY [id] DESC';
    $entries = $this->database->queryRange($sql, 0, self::RUNS * max($jobs, 10))->fetchAll();
    usort($entries, fn (\stdClass $a, \stdClass $b): int => $b->started <=> $a->started);
    $runs = [];
    $next = INF;
    foreach ($entries as $entry) {
      if (isset($runs[count($runs) - 1][$entry->job]) || $entry->started + $entry->microseconds / 1e3 + self::PAUSE < $next) {
        $runs[] = [];
      }
      $runs[count($runs) - 1][$entry->job] = $entry;
      $next = $entry->started;
    }
    return array_slice($runs, 0, self::RUNS);
  }

  /**
   * The seconds of the jobs that have a colour, and of all others together.
   *
   * @phpstan-param array<string, float> $seconds
   * @phpstan-param list<string> $named
   *
   * @phpstan-return array<int|string, array{string, float}>
   */
  private function shares(array $seconds, array $named): array {
    $shares = [];
    foreach ($named as $color => $job) {
      if (isset($seconds[$job])) {
        $shares[$color] = [$job, $seconds[$job]];
        unset($seconds[$job]);
      }
    }
    $others = (string) $this->formatPlural(count($seconds), '1 other job', '@count other jobs');
    return $shares + ($seconds ? ['other' => [$others, array_sum($seconds)]] : []);
  }

}
