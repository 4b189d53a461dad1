<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue\Storage;

use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Queue\Expire;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * The items that a unique queue works in place of a group's own.
 *
 * The queue drops copies without a word, so they are found by their checksums.
 */
final class Copies {

  /**
   * The part of a checksum that comes from the payload.
   */
  private const PAYLOAD_BITS = (1 << 48) - 1;

  /**
   * The payloads that are read at a time.
   */
  private const PAGE = 100;

  /**
   * The checksums that one statement looks for.
   */
  private const MOST_CHECKSUMS = 10000;

  /**
   * Gets the jobs late, since some of them need the enqueuer.
   */
  public function __construct(private readonly ContainerInterface $services, private readonly Sql $sql) {}

  /**
   * The names of the queues that drop copies.
   *
   * @phpstan-return list<string>
   */
  public function queues(): array {
    return array_map(Job::nameOf(...), array_keys(array_filter($this->services->get(JobRepository::class)->queues(), fn (Job $job): bool => $job->options->unique)));
  }

  /**
   * A number that items with the same queue and payload share.
   */
  public static function checksum(string $queue, string $payload): int {
    return self::queueBits($queue) | (int) hexdec(substr(hash('xxh3', $payload), 4));
  }

  /**
   * The item_id and created of such an item that is yet to end, or NULL.
   */
  public function awaited(int $group, string $queue): ?\stdClass {
    // The newest is the last to end.
    $query = 'SELECT item_id, created, data FROM {queue} q WHERE name = :name AND item_id < :before AND NOT ' . Expire::isAsideSql('q.expire') . ' ORDER BY item_id DESC LIMIT ' . self::PAGE;
    $older = [];
    $found = NULL;
    $page = fn (int $before): array => $this->sql->rows($query, [':name' => $queue, ':before' => $before]);
    for ($before = $this->newest($group, $queue); !$found && $items = $page($before); $before = (int) end($items)->item_id) {
      foreach ($items as $item) {
        $older[self::checksum($queue, (string) $item->data)] ??= $item;
        unset($item->data);
      }
      if (count($older) >= self::MOST_CHECKSUMS) {
        [$found, $older] = [$this->firstCopied($group, $older), []];
      }
    }
    return $found ?? ($older ? $this->firstCopied($group, $older) : NULL);
  }

  /**
   * How many of a group's items went for one that was set aside since a time.
   */
  public function countFailed(int $group, string $queue, int $since): int {
    $newest = $this->newest($group, $queue);
    $records = $newest === 0 ? [] : $this->sql->rows("SELECT item FROM {drucron_failure} WHERE job = :job AND state = 'aside' AND failed >= " . $since * 1000, [':job' => Job::QUEUE_PREFIX . $queue]);
    $checksums = [];
    foreach (array_chunk(array_column($records, 'item'), self::PAGE) as $ids) {
      foreach ($this->sql->rows("SELECT data FROM {queue} q WHERE item_id IN ({$this->sql->numbers($ids)}) AND item_id < $newest AND " . Expire::isAsideSql('q.expire')) as $item) {
        $checksums[self::checksum($queue, (string) $item->data)] = TRUE;
      }
    }
    return array_sum(array_map(fn (array $some): int => (int) $this->sql->rows("SELECT COUNT(*) AS n FROM {drucron_group_item} m LEFT JOIN {queue} q " . QueueRows::OF_MEMBER . "
      WHERE m.group_id = $group AND m.discarded = 0 AND q.item_id IS NULL AND m.checksum IN ({$this->sql->numbers($some)})")[0]->n, array_chunk(array_keys($checksums), self::MOST_CHECKSUMS)));
  }

  /**
   * The group_id and item_id of what some groups have had dropped for items.
   *
   * @phpstan-param list<int|string> $groups
   * @phpstan-param array<int|string>|null $ids
   *   NULL for all items of the queue.
   *
   * @phpstan-return \Generator<\stdClass>
   */
  public function droppedFor(array $groups, string $queue, ?array $ids): \Generator {
    $listed = $ids === NULL ? '' : "AND item_id IN ({$this->sql->numbers($ids)})";
    $query = "SELECT item_id, data FROM {queue} WHERE name = :name AND item_id > :after $listed ORDER BY item_id LIMIT " . self::PAGE;
    $page = fn (int $after): array => $this->sql->rows($query, [':name' => $queue, ':after' => $after]);
    for ($after = 0, $hasMore = in_array($queue, $this->queues(), TRUE); $hasMore;) {
      $kept = [];
      while (count($kept) < self::MOST_CHECKSUMS && $hasMore = $items = $page($after)) {
        foreach ($items as $item) {
          $after = (int) $item->item_id;
          $kept[self::checksum($queue, (string) $item->data)] ??= $after;
        }
      }
      $gone = $kept ? $this->sql->rows('SELECT m.group_id, m.item_id, m.checksum FROM {drucron_group_item} m LEFT JOIN {queue} q ' . QueueRows::OF_MEMBER . "
        WHERE m.group_id IN ({$this->sql->numbers($groups)}) AND m.discarded = 0 AND q.item_id IS NULL AND m.checksum IN ({$this->sql->numbers(array_keys($kept))})") : [];
      // The older item is the one that stays.
      yield from array_filter($gone, fn (\stdClass $member): bool => $member->item_id > $kept[$member->checksum]);
    }
  }

  /**
   * The id of a group's newest item in a queue, or 0.
   */
  private function newest(int $group, string $queue): int {
    $first = self::queueBits($queue);
    return (int) $this->sql->rows("SELECT MAX(item_id) AS id FROM {drucron_group_item} WHERE group_id = $group AND checksum BETWEEN $first AND " . ($first | self::PAYLOAD_BITS))[0]->id;
  }

  /**
   * The first of some items, by their checksums, of which a group had a copy.
   *
   * @phpstan-param array<int, \stdClass> $items
   */
  private function firstCopied(int $group, array $items): ?\stdClass {
    $shared = $this->sql->rows("SELECT DISTINCT checksum FROM {drucron_group_item} WHERE group_id = $group AND discarded = 0 AND checksum IN ({$this->sql->numbers(array_keys($items))})");
    return current(array_intersect_key($items, array_column($shared, NULL, 'checksum'))) ?: NULL;
  }

  /**
   * The high bits of a checksum, which tell what queues a group has used.
   */
  private static function queueBits(string $queue): int {
    return (crc32($queue) & 0x7FFF) << 48;
  }

}
