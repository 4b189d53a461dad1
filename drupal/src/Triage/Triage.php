<?php

declare(strict_types=1);

namespace Drupal\drucron\Triage;

use Drupal\Core\Database\Connection;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\FailedItems;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Queue\QueueTable;
use Drupal\drucron\Status\Words;
use Psr\Log\LoggerInterface;

/**
 * Retries and discards items for an operator, but none that a worker holds.
 */
final class Triage {

  public function __construct(
    private readonly ItemInspector $inspector,
    private readonly ItemAccess $access,
    private readonly FailedItems $failedItems,
    private readonly Connection $database,
    private readonly LoggerInterface $logger,
  ) {}

  /**
   * Makes items ready, with their failures forgotten.
   *
   * @param string $queue
   *   The queue's name.
   * @param array<int|string, string> $choices
   *   From ItemInspector::choose().
   */
  public function retry(string $queue, array $choices): TriageResult {
    $items = $this->access->of($queue);
    $job = Job::QUEUE_PREFIX . $queue;
    $note = NULL;
    return $this->apply($queue, $choices, 'Retried', $note, function (Item $item) use ($items, $job, &$note): bool {
      if ($item->isKept()) {
        return $this->failedItems->returnPayload($job, $item->id);
      }
      // First, or a worker that saw the record would set it aside again.
      $this->failedItems->forget($job, $item->id);
      $stored = $item->stored();
      $note = $stored === NULL ? 'This backend cannot release a failing item; it comes back when its lease or delay ends.' : $note;
      return $stored === NULL || $stored->expire === 0 || $items?->setExpire($stored, 0);
    });
  }

  /**
   * Deletes items for good.
   *
   * @param string $queue
   *   The queue's name.
   * @param array<int|string, string> $choices
   *   From ItemInspector::choose().
   */
  public function discard(string $queue, array $choices): TriageResult {
    $items = $this->access->of($queue);
    $job = Job::QUEUE_PREFIX . $queue;
    $note = NULL;
    return $this->apply($queue, $choices, 'Discarded', $note, function (Item $item) use ($items, $job, &$note): bool {
      $stored = $item->stored();
      if ($stored === NULL) {
        $note = $item->isKept() ? $note : 'This backend can delete an item only once it is set aside, which the option max_attempts brings about.';
        return $item->isKept() && $this->failedItems->forget($job, $item->id);
      }
      // Of a retry and a discard at the same moment, one gets the record.
      return ($item->failed === NULL || $this->failedItems->forget($job, $item->id)) && $items?->delete($stored);
    });
  }

  /**
   * Returns every set-aside item to its queue, before the module goes.
   */
  public function returnAll(): void {
    foreach ($this->failedItems->jobs() as $job) {
      $queue = Job::nameOf($job);
      $result = $this->retry($queue, $this->inspector->choose($queue, $this->failedItems->ids($job), TRUE));
      $result->isComplete() || throw new \RuntimeException("The set-aside items of $queue cannot be returned to it, and would be lost.");
    }
    (new QueueTable($this->database))->returnAside();
  }

  /**
   * Changes each item that is free, and is still what the operator chose.
   *
   * @phpstan-param array<int|string, string> $choices
   * @phpstan-param \Closure(\Drupal\drucron\Triage\Item): bool $change
   */
  private function apply(string $queue, array $choices, string $verb, ?string &$note, \Closure $change): TriageResult {
    $done = $held = $changed = 0;
    foreach ($this->inspector->inspect($queue, array_map(strval(...), array_keys($choices))) as $item) {
      match (TRUE) {
        !$item->fits($choices[$item->id]) => $changed++,
        !$item->held && $change($item) => $done++,
        default => $held++,
      };
    }
    if ($done > 0) {
      $this->logger->notice('@verb @items of the queue @queue.', [
        '@verb' => $verb,
        '@items' => Words::items($done),
        '@queue' => $queue,
      ]);
    }
    return new TriageResult($verb, $done, $held, count($choices) - $done - $held - $changed, $changed, $note);
  }

}
