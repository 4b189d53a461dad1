<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Database\Connection;
use Drupal\Core\Queue\DatabaseQueue as CoreDatabaseQueue;
use Drupal\Core\Queue\QueueFactory;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\Job\Job;

/**
 * Items that are failing or set aside.
 */
final class FailedItems {

  /**
   * Tells set-aside items in core's table from any that a worker delayed.
   *
   * The portable store reaches DatabaseQueue::ASIDE by a delay, give or take.
   */
  public const ASIDE_FROM = DatabaseQueue::ASIDE - 60;

  public function __construct(
    private readonly Connection $database,
    private readonly Tables $tables,
    private readonly QueueFactory $queues,
  ) {}

  /**
   * Returns every set-aside item to its queue.
   */
  public function returnAll(): void {
    if ($this->database->schema()->tableExists('queue')) {
      $this->database->update('queue')->fields(['expire' => 0])->condition('expire', [self::ASIDE_FROM, DatabaseQueue::ASIDE + 60], 'BETWEEN')->execute();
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
    $after = '';
    while ($items = $this->database->queryRange('SELECT [item] FROM {drucron_failure} WHERE [job] = :job AND [item] > :after ORDER BY [item]', 0, 500, [':job' => $job, ':after' => $after])->fetchCol()) {
      $after = end($items);
      $present = $hasTable ? $this->database->query('SELECT [item_id] FROM {queue} WHERE [item_id] IN (:ids[])', [':ids[]' => array_map(intval(...), $items)])->fetchCol() : [];
      if ($missing = array_diff($items, $present)) {
        $this->database->delete('drucron_failure')->condition('job', $job)->condition('item', $missing, 'IN')->execute();
      }
    }
  }

}
