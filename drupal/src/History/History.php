<?php

declare(strict_types=1);

namespace Drupal\drucron\History;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Thresholds;

/**
 * The recent runs of each job, bounded by age and count.
 */
final class History {

  /**
   * The milliseconds within which a busy queue's older entries become one.
   */
  private const MERGE_SPAN = 3 * 3600 * 1000;

  public function __construct(
    private readonly Connection $database,
    private readonly Tables $tables,
    private readonly Thresholds $thresholds,
    private readonly TimeInterface $time,
  ) {}

  /**
   * Adds an entry.
   */
  public function add(Entry $entry): void {
    $row = $entry->toRow();
    // Not insert(), whose transaction would cost two more round trips.
    $sql = 'INSERT INTO {drucron_history} ([' . implode('], [', array_keys($row)) . ']) VALUES (:values[])';
    $this->tables->using(fn () => $this->database->query($sql, [':values[]' => $row]));
  }

  /**
   * The newest entries, of one job or of all.
   *
   * @return list<\Drupal\drucron\History\Entry>
   *   Newest first.
   */
  public function recent(?string $job, int $limit, int $offset = 0): array {
    $query = $this->database->select('drucron_history', 'h')->fields('h')->range($offset, $limit);
    if ($job !== NULL) {
      $query->condition('job', $job)->orderBy('started', 'DESC');
    }
    $query->orderBy('id', 'DESC');
    return array_values(array_map(Entry::fromRow(...), $this->tables->using(fn () => $query->execute()->fetchAll())));
  }

  /**
   * The newest entry of every job that has one.
   *
   * @return array<string, \Drupal\drucron\History\Entry>
   *   By job id.
   */
  public function latest(): array {
    $sql = 'SELECT [h].* FROM {drucron_history} [h] JOIN (SELECT [job], MAX([started]) AS [newest] FROM {drucron_history} GROUP BY [job]) [l] ON [h].[job] = [l].[job] AND [h].[started] = [l].[newest] ORDER BY [h].[id]';
    return array_map(Entry::fromRow(...), $this->tables->using(fn () => $this->database->query($sql)->fetchAllAssoc('job')));
  }

  /**
   * Merges or drops what is over the bounds, but never a job's newest entry.
   *
   * @param list<string> $jobs
   *   The jobs to look at.
   */
  public function prune(array $jobs): void {
    $most = $this->thresholds->count('history_count');
    $age = $this->thresholds->seconds('history_age');
    $oldest = (int) (($this->time->getCurrentTime() - $age) * 1e3);
    $over = $jobs ? $this->database->query(
      "SELECT [job], COUNT(*) AS [entries], MAX([started]) AS [newest] FROM {drucron_history} WHERE [job] IN (:jobs[]) GROUP BY [job] HAVING COUNT(*) > $most OR (COUNT(*) > 1 AND MIN([started]) < $oldest)",
      [':jobs[]' => $jobs],
    )->fetchAll() : [];

    foreach ($over as $job) {
      if ($job->entries > $most && str_starts_with($job->job, Job::QUEUE_PREFIX)) {
        $this->merge($job->job, (int) ceil($most / 4));
      }
      // A tenth more than is needed, so that most runs have nothing to drop.
      $keep = $most - intdiv($most, 10);
      $from = $this->database->queryRange('SELECT [started] FROM {drucron_history} WHERE [job] = :job ORDER BY [started] DESC', $keep - 1, 1, [':job' => $job->job])->fetchField();
      $this->database->delete('drucron_history')
        ->condition('job', $job->job)
        ->condition('started', min(max((int) $from, $oldest), (int) $job->newest), '<')
        ->execute();
    }
  }

  /**
   * Drops the old entries of jobs that no longer exist.
   *
   * @param list<string> $existing
   *   The ids of all jobs.
   */
  public function pruneRemoved(array $existing): void {
    $removed = array_diff($this->database->query('SELECT DISTINCT [job] FROM {drucron_history}')->fetchCol(), $existing);
    $removed && $this->database->delete('drucron_history')
      ->condition('job', $removed, 'IN')
      ->condition('started', (int) (($this->time->getCurrentTime() - $this->thresholds->seconds('history_age')) * 1e3), '<')
      ->execute();
  }

  /**
   * Adds up a queue's entries that ended alike, but for the newest few.
   */
  private function merge(string $job, int $spared): void {
    $sql = 'SELECT [id], [started], [outcome], [microseconds], [succeeded], [failed], [postponed] FROM {drucron_history} WHERE [job] = :job ORDER BY [started] DESC';
    $groups = [];
    foreach (array_slice($this->database->query($sql, [':job' => $job])->fetchAll(), $spared) as $row) {
      $groups[intdiv((int) $row->started, self::MERGE_SPAN) . $row->outcome][] = $row;
    }
    foreach (array_filter($groups, fn (array $rows): bool => count($rows) > 1) as $rows) {
      $sums = ['started' => end($rows)->started];
      foreach (['microseconds', 'succeeded', 'failed', 'postponed'] as $column) {
        $sums[$column] = array_sum(array_column($rows, $column));
      }
      // Of two processes that do this at once, one deletes, and so adds up.
      $others = array_column(array_slice($rows, 1), 'id');
      if ($this->database->delete('drucron_history')->condition('id', $others, 'IN')->execute() === count($others)) {
        $this->database->update('drucron_history')->fields($sums)->condition('id', $rows[0]->id)->execute();
      }
    }
  }

}
