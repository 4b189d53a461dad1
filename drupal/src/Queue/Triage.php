<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\drucron\Job\Job;
use Drupal\drucron\Status\Words;
use Psr\Log\LoggerInterface;

/**
 * Retries and discards items for an operator, but none that a worker holds.
 */
final class Triage {

  public function __construct(
    private readonly ItemInspector $inspector,
    private readonly FailedItems $failedItems,
    private readonly LoggerInterface $logger,
  ) {}

  /**
   * Makes items ready, with their failures forgotten.
   *
   * @phpstan-param list<string> $ids
   */
  public function retry(string $queue, array $ids): TriageResult {
    $table = $this->inspector->table($queue);
    return $this->apply($queue, $ids, 'Retried', function (Item $item) use ($table): bool {
      // First, or a worker that saw the record would set it aside again.
      $this->failedItems->forget(Job::QUEUE_PREFIX . $item->queue, $item->id);
      return $table === NULL || $item->expire === 0 || $table->release((int) $item->id, (int) $item->expire);
    }, $table === NULL ? 'This backend cannot release an item by its id; each comes back when its lease or delay ends, within an hour.' : NULL);
  }

  /**
   * Deletes items for good.
   *
   * @phpstan-param list<string> $ids
   */
  public function discard(string $queue, array $ids): TriageResult {
    $table = $this->inspector->table($queue);
    if ($table === NULL) {
      return new TriageResult('Discarded', 0, 0, 0, "This backend cannot delete an item by its id; use the backend's own tools.", TRUE);
    }
    return $this->apply($queue, $ids, 'Discarded', function (Item $item) use ($table): bool {
      $deleted = $table->delete((int) $item->id, (int) $item->expire);
      if ($deleted) {
        $this->failedItems->forget(Job::QUEUE_PREFIX . $item->queue, $item->id);
      }
      return $deleted;
    });
  }

  /**
   * Changes each item that is free. The change fails if it was just claimed.
   *
   * @phpstan-param list<string> $ids
   * @phpstan-param \Closure(\Drupal\drucron\Queue\Item): bool $change
   */
  private function apply(string $queue, array $ids, string $verb, \Closure $change, ?string $note = NULL): TriageResult {
    $ids = array_values(array_unique($ids));
    $done = $held = 0;
    foreach ($this->inspector->inspect($queue, $ids) as $item) {
      !$item->held && $change($item) ? $done++ : $held++;
    }
    if ($done > 0) {
      $this->logger->notice('@verb @items of the queue @queue.', [
        '@verb' => $verb,
        '@items' => Words::items($done),
        '@queue' => $queue,
      ]);
    }
    return new TriageResult($verb, $done, $held, count($ids) - $done - $held, $note);
  }

}
