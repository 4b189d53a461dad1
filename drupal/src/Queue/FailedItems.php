<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Database\Connection;
use Drupal\Core\Queue\DatabaseQueue as CoreDatabaseQueue;
use Drupal\Core\Queue\QueueFactory;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\Job\Job;

/**
 * The records of items that are failing or set aside, and of deadly jobs.
 */
final class FailedItems {

  public function __construct(
    private readonly Connection $database,
    private readonly Tables $tables,
    private readonly QueueFactory $queues,
  ) {}

  /**
   * How many items of each job are failing or set aside.
   *
   * @return array<string, array{failing: int, aside: int, mostAttempts: int}>
   *   By job id.
   */
  public function tallies(): array {
    $tallies = [];
    foreach ($this->rows("SELECT [job], [state], COUNT(*) AS [items], MAX([attempts]) AS [attempts] FROM {drucron_failure} WHERE [item] <> '' GROUP BY [job], [state]") as $row) {
      $tally = $tallies[$row->job] ?? ['failing' => 0, 'aside' => 0, 'mostAttempts' => 0];
      $tally[$row->state === 'aside' ? 'aside' : 'failing'] += (int) $row->items;
      $tally['mostAttempts'] = max($tally['mostAttempts'], $row->state === 'aside' ? 0 : (int) $row->attempts);
      $tallies[$row->job] = $tally;
    }
    return $tallies;
  }

  /**
   * The records of jobs that, as a whole, have ended a process.
   *
   * @return array<string, \stdClass>
   *   By job id.
   */
  public function jobDeaths(): array {
    return array_column($this->rows("SELECT * FROM {drucron_failure} WHERE [item] = ''"), NULL, 'job');
  }

  /**
   * The record of a job's item that was last set aside, or that last failed.
   */
  public function latest(string $job, bool $aside): ?\stdClass {
    $sql = "SELECT * FROM {drucron_failure} WHERE [job] = :job AND [item] <> '' AND [state] " . ($aside ? '=' : '<>') . " 'aside' ORDER BY [failed] DESC";
    return $this->database->queryRange($sql, 0, 1, [':job' => $job])->fetchObject() ?: NULL;
  }

  /**
   * The ids of a job's items that have a record.
   *
   * @phpstan-return list<string>
   */
  public function ids(string $job): array {
    $sql = "SELECT [item] FROM {drucron_failure} WHERE [job] = :job AND [item] <> ''";
    return array_column($this->rows($sql, [':job' => $job]), 'item');
  }

  /**
   * The records of some of a job's items, by item id.
   *
   * @phpstan-param non-empty-list<string> $ids
   *
   * @phpstan-return array<int|string, \stdClass>
   */
  public function records(string $job, array $ids): array {
    $sql = "SELECT * FROM {drucron_failure} WHERE [job] = :job AND [item] <> '' AND [item] IN (:ids[])";
    $rows = $this->rows($sql, [':job' => $job, ':ids[]' => array_map(mb_scrub(...), $ids)]);
    return array_column($rows, NULL, 'item');
  }

  /**
   * The jobs that have a record of an item with this id.
   *
   * @phpstan-return list<string>
   */
  public function jobsOf(string $id): array {
    return array_column($this->rows("SELECT [job] FROM {drucron_failure} WHERE [item] <> '' AND [item] = :id", [':id' => mb_scrub($id)]), 'job');
  }

  /**
   * Forgets an item's failures.
   */
  public function forget(string $job, string $id): void {
    $this->database->delete('drucron_failure')->condition('job', $job)->condition('item', $id)->execute();
  }

  /**
   * Returns every set-aside item to its queue.
   */
  public function returnAll(): void {
    if ($this->database->schema()->tableExists('queue')) {
      $aside = [QueueTable::ASIDE_FROM, DatabaseQueue::ASIDE + 60];
      $this->database->update('queue')->fields(['expire' => 0])->condition('expire', $aside, 'BETWEEN')->execute();
    }
    $records = $this->tables->using(fn () => $this->database->query("SELECT [job], [item] FROM {drucron_failure} WHERE [state] = 'aside'"));
    foreach ($records as $record) {
      $queue = $this->queues->get(substr($record->job, strlen(Job::QUEUE_PREFIX)));
      // Items of other backends come back by themselves.
      if ($queue instanceof CoreDatabaseQueue && !$queue instanceof DatabaseQueue) {
        $queue->releaseItem((object) ['item_id' => $record->item]);
      }
    }
    $this->database->delete('drucron_failure')->execute();
  }

  /**
   * Forgets records whose items others have finished or deleted.
   *
   * @param int $before
   *   Where items cannot be looked up: the Unix time since which a record that
   *   is not set aside must have been touched.
   */
  public function prune(int $before): void {
    $jobs = $this->database->query("SELECT DISTINCT [job] FROM {drucron_failure} WHERE [item] <> ''")->fetchCol();
    foreach ($jobs as $job) {
      $queue = $this->queues->get(substr($job, strlen(Job::QUEUE_PREFIX)));
      if ($queue instanceof DatabaseQueue && $queue->isOn($this->database)) {
        $this->pruneMissing($job);
      }
      else {
        $this->database->delete('drucron_failure')->condition('job', $job)->condition('state', 'aside', '<>')->condition('failed', $before * 1000, '<')->execute();
      }
    }
  }

  /**
   * Forgets a job's records that have no row in core's table.
   */
  private function pruneMissing(string $job): void {
    $hasTable = $this->database->schema()->tableExists('queue');
    $sql = 'SELECT [item] FROM {drucron_failure} WHERE [job] = :job AND [item] > :after ORDER BY [item]';
    $after = '';
    while ($items = $this->database->queryRange($sql, 0, 500, [':job' => $job, ':after' => $after])->fetchCol()) {
      $after = end($items);
      $present = $hasTable ? $this->database->query('SELECT [item_id] FROM {queue} WHERE [item_id] IN (:ids[])', [':ids[]' => array_map(intval(...), $items)])->fetchCol() : [];
      if ($missing = array_diff($items, $present)) {
        $this->database->delete('drucron_failure')->condition('job', $job)->condition('item', $missing, 'IN')->execute();
      }
    }
  }

  /**
   * Runs a query on the records.
   *
   * @phpstan-param array<string, mixed> $arguments
   *
   * @phpstan-return list<\stdClass>
   */
  private function rows(string $sql, array $arguments = []): array {
    return array_values($this->tables->using(fn () => $this->database->query($sql, $arguments)->fetchAll()));
  }

}
