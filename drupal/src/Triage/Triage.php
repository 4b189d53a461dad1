<?php

declare(strict_types=1);

namespace Drupal\drucron\Triage;

use Drupal\Core\Database\Connection;
use Drupal\drucron\Backlog\NamedItemsInterface;
use Drupal\drucron\Database\Transactions;
use Drupal\drucron\Event\DiscardingEvent;
use Drupal\drucron\Event\Events;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Queue\RedisItems;
use Drupal\drucron\Queue\StoredItem;
use Drupal\drucron\Status\FailedItems;
use Drupal\drucron\Status\RecentCensus;
use Drupal\drucron\Status\Words;
use Psr\Log\LoggerInterface;

/**
 * Retries and discards items for an operator, but none that a worker holds.
 */
final class Triage {

  /**
   * How many items a question or a log entry names.
   */
  public const MOST_NAMED = 50;

  public function __construct(
    private readonly ItemInspector $inspector,
    private readonly ItemAccess $access,
    private readonly FailedItems $failedItems,
    private readonly Connection $database,
    private readonly Events $events,
    private readonly RecentCensus $census,
    private readonly LoggerInterface $logger,
    private readonly JobRepository $jobs,
    private readonly ManualRuns $manualRuns,
  ) {}

  /**
   * Makes chosen items ready, and forgets their failures.
   *
   * $advance gets the number of items that have just been dealt with.
   *
   * @phpstan-param array<int|string, string> $choices
   */
  public function retry(string $queue, array $choices, ?\Closure $advance = NULL): TriageResult {
    return $this->apply(Action::Retry, $queue, $choices, $advance);
  }

  /**
   * The same, and puts them ahead of all others, in their order.
   *
   * @phpstan-param array<int|string, string> $choices
   */
  public function runFirst(string $queue, array $choices, ?\Closure $advance = NULL): TriageResult {
    // Other backends have no way to the front.
    return $this->apply($this->access->of($queue) === NULL ? Action::Retry : Action::RunFirst, $queue, array_reverse($choices, TRUE), $advance);
  }

  /**
   * Deletes items for good. The arguments are those of retry().
   *
   * @phpstan-param array<int|string, string> $choices
   */
  public function discard(string $queue, array $choices, ?\Closure $advance = NULL): TriageResult {
    return $this->apply(Action::Discard, $queue, $choices, $advance);
  }

  /**
   * Changes the items that are free, and are still what the operator chose.
   *
   * @phpstan-param array<int|string, string> $choices
   */
  private function apply(Action $action, string $queue, array $choices, ?\Closure $advance): TriageResult {
    if (!Job::isQueue($job = $this->failedItems->jobNamed($queue))) {
      return $action === Action::Discard
        ? throw new InvalidValueException("Only its own module can delete the items of $job. Nothing was changed.")
        : $this->retryBacklog($this->jobs->backlogs()[$job], array_map(strval(...), array_keys($choices)));
    }
    $done = $found = $changed = 0;
    $named = [];
    $reachedAll = TRUE;
    foreach (array_chunk(array_map(strval(...), array_keys($choices)), 1000) as $ids) {
      $items = iterator_to_array($this->inspector->inspect($queue, $ids), FALSE);
      $chosen = array_filter($items, fn (Item $item): bool => $item->fits($choices[$item->id]));
      $free = array_values(array_filter($chosen, fn (Item $item): bool => !$item->held));
      $found += count($items);
      $changed += count($items) - count($chosen);
      $reachable = array_filter($free, fn (Item $item): bool => $item->isKept() || $item->stored() !== NULL);
      $reachedAll = $reachedAll && count($reachable) === count($free);
      $done += $action === Action::Discard ? $this->delete($queue, $reachable) : $this->makeReady($queue, $free);
      foreach ($action === Action::RunFirst ? self::stored($free) : [] as $item) {
        $this->access->of($queue)?->moveToFront($item->id);
      }
      $named = $named ?: array_column(array_slice($free, 0, self::MOST_NAMED), 'id');
      $advance?->__invoke(count($ids));
    }
    if ($done > 0) {
      $this->census->forget();
      $this->logger->notice('@verb @items of the queue @queue: @ids.', [
        '@verb' => $action === Action::Discard ? 'Discarded' : 'Retried',
        '@items' => Words::items($done),
        '@queue' => $queue,
        '@ids' => implode(', ', $named) . ($done > count($named) ? ' and more' : ''),
      ]);
    }
    return new TriageResult($action, $done, $found - $changed - $done, count($choices) - $found, $changed, $reachedAll ? NULL : $action->limitOfBackend());
  }

  /**
   * Forgets the failures of a backlog's items, and has the backlog run.
   *
   * @phpstan-param list<string> $ids
   */
  private function retryBacklog(Job $job, array $ids): TriageResult {
    $done = 0;
    foreach (array_chunk($ids, 1000) as $chunk) {
      $forgotten = $this->failedItems->forget($job->id, $chunk);
      $done += count($forgotten);
      if ($forgotten && $job->backlog instanceof NamedItemsInterface) {
        $job->backlog->retryItems($forgotten);
      }
    }
    if ($done > 0) {
      $this->logger->notice('Retried @items of @job.', ['@items' => Words::items($done), '@job' => $job->id]);
      // Its count has not changed, and it may be resting.
      $job->isActive() && $this->manualRuns->set($job->id, FALSE);
    }
    return new TriageResult(Action::Retry, $done, 0, count($ids) - $done, 0, NULL);
  }

  /**
   * Retries items that no worker holds, and says how many.
   *
   * @phpstan-param array<\Drupal\drucron\Triage\Item> $items
   */
  private function makeReady(string $queue, array $items): int {
    $job = Job::QUEUE_PREFIX . $queue;
    $kept = array_filter($items, fn (Item $item): bool => $item->isKept());
    $items = array_diff_key($items, $kept);
    $backend = $this->access->of($queue);
    $waiting = array_values(array_filter(self::stored($items), fn (StoredItem $item): bool => $item->expire !== 0));
    $waiting = $backend instanceof RedisItems ? $backend->shortenAside($waiting) : $waiting;
    // First, or a worker that saw the record would set it aside again.
    $this->failedItems->forget($job, array_column($items, 'id'));
    return count($items) - count($waiting) + $backend?->setExpire($waiting, 0)
      + count(array_filter($kept, fn (Item $item): bool => $this->failedItems->returnPayload($job, $item->id)));
  }

  /**
   * Discards items that no worker holds, and says how many.
   *
   * @phpstan-param array<\Drupal\drucron\Triage\Item> $items
   */
  private function delete(string $queue, array $items): int {
    // The records last until the items are gone, in case the process dies.
    return Transactions::run($this->database, function () use ($queue, $items): int {
      // Of a retry and a discard at the same moment, one gets the record.
      $won = array_flip($this->failedItems->forget(Job::QUEUE_PREFIX . $queue, array_column($items, 'id')));
      $doomed = array_filter($items, fn (Item $item): bool => $item->failed === NULL || isset($won[$item->id]));
      $stored = self::stored($doomed);
      $this->events->dispatch(new DiscardingEvent($queue, array_column($stored, 'id')));
      return count($doomed) - count($stored) + $this->access->of($queue)?->delete($stored);
    });
  }

  /**
   * Some items as their backend has them, where it can be asked.
   *
   * @phpstan-param array<\Drupal\drucron\Triage\Item> $items
   * @phpstan-return list<\Drupal\drucron\Queue\StoredItem>
   */
  private static function stored(array $items): array {
    return array_values(array_filter(array_map(fn (Item $item): ?StoredItem => $item->stored(), $items)));
  }

}
