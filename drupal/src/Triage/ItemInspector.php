<?php

declare(strict_types=1);

namespace Drupal\drucron\Triage;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\Delays;
use Drupal\drucron\Queue\Expire;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Queue\PayloadId;
use Drupal\drucron\Queue\TableItems;
use Drupal\drucron\Status\FailedItems;
use Drupal\drucron\Status\ItemState;
use Drupal\drucron\Status\Processes;

/**
 * Looks at single items, and tells which of them no worker can have in hand.
 *
 * Core's table does not say whether an item is leased or delayed, nor by whom.
 * So one that is not ready counts as held unless drucron itself put it off.
 */
final class ItemInspector {

  public function __construct(
    private readonly ItemAccess $access,
    private readonly FailedItems $failedItems,
    private readonly Processes $processes,
    private readonly TimeInterface $time,
    private readonly Delays $delays,
  ) {}

  /**
   * The ids of a queue's failing and set-aside items.
   *
   * @phpstan-return list<string>
   */
  public function failedIds(string $queue): array {
    $job = $this->failedItems->jobNamed($queue);
    $items = Job::isQueue($job) ? $this->access->of($queue) : NULL;
    $aside = $items instanceof TableItems ? $items->table->rows($items->select('item_id')->condition('expire', $items->asideFrom(), '>=')) : [];
    $ids = array_unique(array_map(strval(...), array_merge($this->failedItems->ids($job), array_column($aside, 'item_id'))));
    sort($ids, SORT_NATURAL);
    return $ids;
  }

  /**
   * Those of some items that exist, read afresh a thousand at a time.
   *
   * @phpstan-param list<string> $ids
   * @phpstan-return \Generator<int, \Drupal\drucron\Triage\Item>
   */
  public function inspect(string $queue, array $ids): \Generator {
    $job = $this->failedItems->jobNamed($queue);
    if (!Job::isQueue($job)) {
      return yield from $this->inspectBacklog($job, $ids);
    }
    $items = $this->access->of($queue);
    foreach (array_chunk($ids, 1000) as $chunk) {
      // In this order: a claim that a row shows is then on its process's list.
      $found = $items?->find($chunk);
      $records = $this->failedItems->records($job, $chunk);
      $inHand = $this->processes->inHand($job);
      $isDelay = [];
      foreach ($chunk as $id) {
        $stored = $found[$id] ?? NULL;
        $record = $records[$id] ?? NULL;
        $record = $stored === NULL || $stored->fingerprint === $record?->fingerprint ? $record : NULL;
        $due = (int) $record?->due;
        // A delay is no failure.
        $record = $record?->state === ItemState::Delayed ? NULL : $record;
        if ($stored === NULL && ($record === NULL || ($items !== NULL && !PayloadId::is($id)))) {
          continue;
        }
        $meaning = $stored === NULL ? Expire::Ready : Expire::of($stored->expire, $this->time->getCurrentTime(), $items->asideFrom());
        $isPutOff = $meaning !== Expire::Ready;
        $state = match (TRUE) {
          $meaning === Expire::Aside => ItemState::Aside,
          isset($inHand[$id]) => ItemState::Leased,
          $record === NULL => $isPutOff ? ItemState::Delayed : ItemState::Ready,
          // One that someone has released has its chance again.
          default => $stored !== NULL && $record->state === ItemState::Aside ? ItemState::Failing : $record->state,
        };
        $isLeased = $meaning === Expire::PutOff && $stored->expire > $due && !($isDelay[$stored->expire] ??= $this->delays->endsAt($queue, $stored->expire));
        yield new Item(
          queue: $queue,
          id: $id,
          state: $state,
          // One that is tried by hand stays set aside while it runs.
          held: $state === ItemState::Leased || $isLeased || !empty($inHand[$id]),
          created: $stored?->created,
          expire: $stored?->expire,
          attempts: (int) $record?->attempts,
          deaths: (int) $record?->deaths,
          failed: $record === NULL ? NULL : intdiv($record->failed, 1000),
          error: $record?->error,
          stored: $stored,
          kept: (bool) $record?->kept,
        );
      }
    }
  }

  /**
   * What an operator who chooses some items chooses: Item::choice(), by id.
   *
   * @phpstan-param list<string> $ids
   * @phpstan-return array<int|string, string>
   */
  public function choose(string $queue, array $ids, bool $onlyAside = FALSE): array {
    $choices = [];
    foreach ($this->inspect($queue, $ids) as $item) {
      if (!$onlyAside || $item->state === ItemState::Aside) {
        $choices[$item->id] = $item->choice();
      }
    }
    return $choices;
  }

  /**
   * The same for a backlog, of which only the items that have failed are known.
   *
   * @phpstan-param list<string> $ids
   * @phpstan-return \Generator<int, \Drupal\drucron\Triage\Item>
   */
  private function inspectBacklog(string $job, array $ids): \Generator {
    foreach (array_chunk($ids, 1000) as $chunk) {
      $records = $this->failedItems->records($job, $chunk);
      $links = $this->failedItems->links($job, array_column($records, 'item'));
      foreach ($chunk as $id) {
        $record = array_key_exists($id, $links) ? $records[$id] : NULL;
        if ($record !== NULL && $record->state !== ItemState::Delayed) {
          yield new Item($job, $id, $record->state, FALSE, NULL, $record->due, $record->attempts, $record->deaths, intdiv($record->failed, 1000), $record->error, link: $links[$id]);
        }
      }
    }
  }

}
