<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Queue\QueueFactory;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Status\Process;
use Drupal\drucron\Status\Processes;
use Drupal\drucron\Thresholds;

/**
 * Looks at single items, and tells which of them no worker can have in hand.
 *
 * Core's table does not say whether an item is leased or delayed, nor by whom.
 * So one that is not ready counts as held unless drucron itself put it off.
 */
final class ItemInspector {

  public function __construct(
    private readonly QueueFactory $queues,
    private readonly JobRepository $jobs,
    private readonly FailedItems $failedItems,
    private readonly Processes $processes,
    private readonly Thresholds $thresholds,
    private readonly TimeInterface $time,
  ) {}

  /**
   * The table of a queue, or NULL if it is on another kind of backend.
   */
  public function table(string $queue): ?QueueTable {
    return QueueTable::of($this->queues->get($queue));
  }

  /**
   * The ids of a queue's failing and set-aside items.
   *
   * @phpstan-return list<string>
   */
  public function failedIds(string $queue): array {
    $ids = array_unique([
      ...$this->failedItems->ids(Job::QUEUE_PREFIX . $queue),
      ...$this->table($queue)?->asideIds($queue) ?? [],
    ]);
    sort($ids, SORT_NATURAL);
    return $ids;
  }

  /**
   * Those of some items that exist, read afresh a few hundred at a time.
   *
   * @phpstan-param list<string> $ids
   *
   * @phpstan-return \Generator<int, \Drupal\drucron\Queue\Item>
   */
  public function inspect(string $queue, array $ids): \Generator {
    $job = Job::QUEUE_PREFIX . $queue;
    $table = $this->table($queue);
    $lease = $this->jobs->queues()[$job]->lease ?? 0;
    foreach (array_chunk($ids, 200) as $chunk) {
      // In this order: a claim that a row shows is then on its process's list.
      $rows = $table?->find($queue, $chunk);
      $records = $this->failedItems->records($job, $chunk);
      $workers = array_filter($this->processes->all(), fn (Process $process): bool => $process->job === $job && $process->isLive());
      foreach ($chunk as $id) {
        [$row, $record] = [$rows[$id] ?? NULL, $records[$id] ?? NULL];
        if ($table === NULL ? $record === NULL : $row === NULL) {
          continue;
        }
        [$state, $held] = $table === NULL ? [$record->state, FALSE] : $this->judge($row, $record, $table, $lease, $workers);
        yield new Item(
          queue: $queue,
          id: $id,
          state: $state,
          held: $held,
          created: $row === NULL ? NULL : (int) $row->created,
          expire: $row === NULL ? NULL : (int) $row->expire,
          attempts: (int) $record?->attempts,
          deaths: (int) $record?->deaths,
          failed: $record === NULL ? NULL : intdiv((int) $record->failed, 1000),
          error: $record?->error,
        );
      }
    }
  }

  /**
   * A row's state, and whether a worker may have it.
   *
   * @phpstan-param array<\Drupal\drucron\Status\Process> $workers
   *
   * @phpstan-return array{string, bool}
   */
  private function judge(\stdClass $row, ?\stdClass $record, QueueTable $table, int $lease, array $workers): array {
    $now = $this->time->getCurrentTime();
    $expire = (int) $row->expire;
    if ($expire >= $table->asideFrom) {
      return ['aside', FALSE];
    }
    $held = $expire >= $now && ($record?->state !== 'failing' || $expire > $this->endOfPause($record, $lease));
    foreach ($workers as $worker) {
      if (in_array((int) $row->item_id, $worker->batch ?? [], TRUE)) {
        return ['leased', TRUE];
      }
      // On the portable store it could have any item whose lease may be its
      // own, and once that has run out and been reset, any that is ready.
      if ($worker->batch === NULL) {
        $held = $held || ($expire === 0 ? $worker->busyFor >= $lease : $expire <= $now + $lease);
      }
    }
    return [
      match (TRUE) {
        $record === NULL => $expire >= $now ? 'delayed' : 'ready',
        $record->state === 'suspect' => 'suspect',
        default => 'failing',
      },
      $held,
    ];
  }

  /**
   * The latest expire value that the extension gives an item after a failure.
   *
   * Whoever claims it after that pause gives it a later one.
   */
  private function endOfPause(\stdClass $record, int $lease): int {
    $doublings = $record->attempts - $this->thresholds->count('prompt_attempts') - 1;
    $backoff = $doublings < 0 ? 0 : min(max($this->thresholds->seconds('backoff_start'), 2 * $lease) * 2 ** min($doublings, 40), $this->thresholds->seconds('backoff_max'));
    // The delay is written just after the record, perhaps in the next second.
    return (int) ceil($record->failed / 1000) + (int) max($backoff, $lease);
  }

}
