<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\Core\Database\Connection;
use Drupal\Core\Queue\QueueFactory;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Queue\QueueTable;
use Drupal\drucron\Queue\TableItems;

/**
 * Counts what the queues hold, and keeps a week of those counts.
 */
final class QueueSizes {

  private const KEPT = 7 * 86400;
  private const NO_ITEMS = ['total' => 0, 'held' => 0, 'aside' => 0];

  public function __construct(
    private readonly Connection $database,
    private readonly Tables $tables,
    private readonly QueueFactory $queues,
    private readonly ItemAccess $access,
    private readonly JobRepository $jobs,
    private readonly RecentCensus $census,
  ) {}

  /**
   * The backlogs and the queues with a worker, then the others in core's table.
   *
   * @phpstan-return array<string, \Drupal\drucron\Status\QueueSize>
   */
  public function count(int $now, bool $inFull = FALSE): array {
    $core = $this->census->table;
    $censuses = [$core->id() => $inFull ? $this->census->read($now, 0) : $this->census->read($now)];
    $unclaimed = $censuses[$core->id()];
    $sizes = [];
    foreach ($this->jobs->withItems() as $id => $job) {
      $name = Job::nameOf($id);
      unset($unclaimed[$core->key($name)]);
      try {
        if ($job->backlog !== NULL) {
          $sizes[$id] = new QueueSize($name, $job->backlog->count(), failed: $failed = $job->backlog->countFailed(), lastError: $failed ? $job->backlog->lastError() : NULL);
          continue;
        }
        $queue = $this->queues->get($name);
        $table = QueueTable::of($queue);
        $counts = $table === NULL
          ? ['total' => (int) $queue->numberOfItems()]
          : ($censuses[$table->id()] ??= (new Census($table, $now))->queues)[$table->key($name)] ?? self::NO_ITEMS;
        $sizes[$id] = new QueueSize(...['name' => $name] + $counts, items: $table === NULL ? NULL : new TableItems($table, $name), whyPortable: $this->access->whyPortable($queue));
      }
      catch (\Throwable $e) {
        $sizes[$id] = new QueueSize($name, error: $e::class . ': ' . $e->getMessage());
      }
    }
    foreach ($unclaimed as $counts) {
      // The Batch API keeps its steps in the same table.
      if (!str_starts_with($counts['name'], 'drupal_batch:')) {
        $sizes[Job::QUEUE_PREFIX . $counts['name']] = new QueueSize(...$counts, items: new TableItems($core, $counts['name']));
      }
    }
    return $sizes;
  }

  /**
   * Records the queues that are not empty, and that there was a sample.
   */
  public function sample(int $now): void {
    $this->database->query('DELETE FROM {drucron_backlog} WHERE [sampled] < :oldest OR [sampled] >= :now', [
      ':oldest' => $now - self::KEPT,
      ':now' => $now,
    ]);
    $insert = $this->database->insert('drucron_backlog')->fields(['sampled', 'job', 'ready'])->values([$now, '', 0]);
    foreach ($this->count($now, TRUE) as $job => $size) {
      if ($size->ready() > 0) {
        $insert->values([$now, $job, $size->ready()]);
      }
    }
    $insert->execute();
  }

  /**
   * The times of the latest samples, which are the ends of cron runs.
   *
   * @return list<int>
   *   The newest first.
   */
  public function sampleTimes(int $count): array {
    $sql = "SELECT [sampled] FROM {drucron_backlog} WHERE [job] = '' ORDER BY [sampled] DESC";
    return array_values(array_map(intval(...), $this->tables->using(fn () => $this->database->queryRange($sql, 0, $count)->fetchCol())));
  }

  /**
   * The items that were ready at each sample since a time.
   *
   * @return array<string, array<int, int>>
   *   By job id and Unix time, the oldest first. A queue that was always empty
   *   is left out; the id '' has every sample, with 0.
   */
  public function samples(int $since, ?string $job = NULL): array {
    $query = $this->database->select('drucron_backlog', 'b')->fields('b')->condition('sampled', $since, '>=')->orderBy('sampled');
    if ($job !== NULL) {
      $query->condition('job', ['', $job], 'IN');
    }
    $series = ['' => []];
    foreach ($this->tables->using(fn () => $query->execute()) as $row) {
      $series[$row->job][(int) $row->sampled] = (int) $row->ready;
    }
    return array_map(fn (array $counts): array => array_replace($series[''], $counts), $series);
  }

}
