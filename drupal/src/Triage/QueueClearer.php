<?php

declare(strict_types=1);

namespace Drupal\drucron\Triage;

use Drupal\Core\Queue\QueueFactory;
use Drupal\drucron\Event\DiscardingEvent;
use Drupal\drucron\Event\Events;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Status\FailedItems;
use Drupal\drucron\Status\Processes;
use Drupal\drucron\Status\RecentCensus;
use Drupal\drucron\Status\Words;
use Psr\Log\LoggerInterface;

/**
 * Empties a queue, but for what a process holds and what has arrived since.
 */
final class QueueClearer {

  public function __construct(
    private readonly QueueFactory $queues,
    private readonly ItemAccess $access,
    private readonly Processes $processes,
    private readonly Events $events,
    private readonly FailedItems $failedItems,
    private readonly RecentCensus $census,
    private readonly LoggerInterface $logger,
  ) {}

  /**
   * What the queue holds now.
   */
  public function measure(string $queue): Extent {
    [$count, $lastId] = $this->access->of($queue)?->extent() ?? [(int) $this->queues->get($queue)->numberOfItems(), 0];
    return new Extent($count, $lastId, $this->failedItems->keptIds(Job::QUEUE_PREFIX . $queue), time());
  }

  /**
   * Deletes what it held then. $advance is as in Triage::retry().
   */
  public function clear(string $queue, Extent $extent, ?\Closure $advance = NULL): TriageResult {
    $job = Job::QUEUE_PREFIX . $queue;
    $items = $this->access->of($queue);
    $done = count($this->failedItems->forget($job, $extent->kept));
    $held = 0;
    foreach ($items?->idsUpTo($extent->lastId) ?? [] as $ids) {
      // In this order: a claim that a row shows is then on its process's list.
      $found = $items->find($ids);
      $free = array_values(array_diff_key($found, $this->processes->inHand($job)));
      $doomed = array_column($free, 'id');
      $this->events->dispatch(new DiscardingEvent($queue, $doomed));
      $deleted = $items->delete($free);
      // One that was claimed in between is still there, and keeps its record.
      $this->failedItems->forget($job, $deleted === count($doomed) ? $doomed : array_values(array_diff($doomed, array_keys($items->find($doomed)))));
      $done += $deleted;
      $held += count($found) - $deleted;
      $advance?->__invoke(count($ids));
    }
    $done += $items === NULL ? $this->claimAndDelete($queue, $extent) : 0;
    $this->census->forget();
    $this->logger->notice('Emptied the queue @queue of @items.', ['@queue' => $queue, '@items' => Words::items($done)]);
    $unreached = $items === NULL ? max($extent->total() - $done, 0) : 0;
    return new TriageResult(Action::Discard, $done, $held + $unreached, max($extent->total() - $done - $held - $unreached, 0), 0, NULL);
  }

  /**
   * For a backend that offers no more than Drupal's API: its oldest free items.
   */
  private function claimAndDelete(string $name, Extent $extent): int {
    $queue = $this->queues->get($name);
    for ($done = 0; $done < $extent->count && is_object($item = $queue->claimItem(60)); $done++) {
      // Without a time of creation, only the count tells it from a later item.
      if (($item->created ?? $item->timestamp ?? 0) > $extent->time) {
        $queue->releaseItem($item);
        break;
      }
      $queue->deleteItem($item);
    }
    return $done;
  }

}
