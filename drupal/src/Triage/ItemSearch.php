<?php

declare(strict_types=1);

namespace Drupal\drucron\Triage;

use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Status\FailedItems;

/**
 * Finds a queue's items by their id, their error or their payload.
 */
final class ItemSearch {

  /**
   * How much of a hundred payloads is read at once. A longer one is read alone.
   */
  private const HEAD = 32 << 10;

  /**
   * Of a payload that is longer still, it is enough that it has the words.
   */
  private const LONGEST = 4 << 20;

  public function __construct(
    private readonly ItemInspector $inspector,
    private readonly ItemAccess $access,
    private readonly FailedItems $failedItems,
  ) {}

  /**
   * The ids of so many items at most.
   *
   * @phpstan-return list<string>
   */
  public function find(string $queue, string $text, int $limit, bool $onlyFailed = FALSE): array {
    $among = $onlyFailed ? array_flip($this->inspector->failedIds($queue)) : NULL;
    $found = [];
    foreach ($this->matches($queue, new Query($text), $among) as $ids) {
      foreach ($this->inspector->inspect($queue, $ids) as $item) {
        if ($among === NULL || isset($among[$item->id])) {
          $found[$item->id] = $item->id;
        }
        if (count($found) === $limit) {
          break 2;
        }
      }
    }
    return array_values($found);
  }

  /**
   * The ids that fit, some at a time, of items that may have gone.
   *
   * @phpstan-param array<int|string, int>|null $among
   * @phpstan-return \Generator<list<string>>
   */
  private function matches(string $queue, Query $query, ?array $among): \Generator {
    $job = Job::QUEUE_PREFIX . $queue;
    yield [(string) preg_replace('/^(?:item\s*)?#?/i', '', $query->text)];
    foreach (array_chunk($this->failedItems->withError($job, $query->text), 1000) as $ids) {
      $failed = iterator_to_array($this->inspector->inspect($queue, $ids), FALSE);
      yield array_column(array_filter($failed, fn (Item $item): bool => $query->fitsText((string) $item->error)), 'id');
    }
    yield array_values(array_filter($this->failedItems->keptIds($job), fn (string $id): bool => $query->fitsPayload((string) $this->failedItems->payload($job, $id))));
    $items = $this->access->of($queue);
    foreach ($items?->candidates($query->clues()) ?? [] as $candidates) {
      foreach (array_chunk(array_filter($candidates, fn (int|string $id): bool => $among === NULL || isset($among[$id])), 100) as $ids) {
        $heads = $items->payloads($ids, self::HEAD);
        yield array_map(strval(...), array_values(array_filter($ids, function (int|string $id) use ($items, $heads, $query): bool {
          $payload = (string) (strlen($heads[$id] ?? '') < self::HEAD ? $heads[$id] ?? '' : current($items->payloads([$id], self::LONGEST)));
          return strlen($payload) === self::LONGEST || $query->fitsPayload($payload);
        })));
      }
    }
  }

}
