<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\Thresholds;

/**
 * The recent runs of each job. The extension writes them, and bounds the count.
 */
final class History {

  public function __construct(
    private readonly Connection $database,
    private readonly Tables $tables,
    private readonly Thresholds $thresholds,
    private readonly TimeInterface $time,
  ) {}

  /**
   * The newest entries, of one job or of all.
   *
   * @phpstan-return list<\Drupal\drucron\Status\Entry>
   */
  public function recent(?string $job, int $limit, int $offset = 0): array {
    $order = $job === NULL ? 'ORDER BY' : 'WHERE [job] = :job ORDER BY [started] DESC,';
    return array_map(Entry::fromRow(...), $this->tables->rows("SELECT * FROM {drucron_history} $order [id] DESC LIMIT $limit OFFSET $offset", $job === NULL ? [] : [':job' => $job]));
  }

  /**
   * The newest entry of every job that has one.
   *
   * @phpstan-return array<string, \Drupal\drucron\Status\Entry>
   */
  public function latest(): array {
    $sql = 'SELECT [h].* FROM {drucron_history} [h] JOIN (SELECT [job], MAX([started]) AS [newest] FROM {drucron_history} GROUP BY [job]) [l] ON [h].[job] = [l].[job] AND [h].[started] = [l].[newest] ORDER BY [h].[id]';
    return array_map(Entry::fromRow(...), array_column($this->tables->rows($sql), NULL, 'job'));
  }

  /**
   * Items finished per second by some jobs, from their first run since a time.
   *
   * @phpstan-param list<string> $jobs
   * @phpstan-return array<string, float>
   */
  public function rates(array $jobs, int $since): array {
    $sql = "SELECT [job], SUM([succeeded]) AS [done], MIN([started]) AS [first] FROM {drucron_history} WHERE [job] IN (:jobs[]) AND [started] >= {$since}000 GROUP BY [job]";
    $rate = fn (\stdClass $row): float => $row->done / max($this->time->getCurrentMicroTime() - $row->first / 1e3, 0.001);
    return $jobs ? array_map($rate, array_column($this->tables->rows($sql, [':jobs[]' => $jobs]), NULL, 'job')) : [];
  }

  /**
   * Drops old entries, but not the newest of a job that still exists.
   *
   * @phpstan-param list<string> $existing
   */
  public function prune(array $existing): void {
    $now = $this->time->getCurrentTime();
    $oldest = (int) (($now - $this->thresholds->seconds('history_age')) * 1e3);
    foreach ($this->tables->rows('SELECT [job], MIN([started]) AS [oldest], MAX([started]) AS [newest] FROM {drucron_history} GROUP BY [job]') as $job) {
      $before = in_array($job->job, $existing, TRUE) ? min($oldest, (int) $job->newest) : $oldest;
      if ($job->oldest < $before) {
        $this->database->delete('drucron_history')->condition('job', $job->job)->condition('started', $before, '<')->execute();
      }
      // Entries from a clock that was ahead would stay the newest.
      $future = ($now + 3600) * 1000;
      if ($job->newest > $future) {
        $this->database->update('drucron_history')->fields(['started' => $now * 1000])->condition('job', $job->job)->condition('started', $future, '>')->execute();
      }
    }
  }

}
