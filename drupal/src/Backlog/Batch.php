<?php

declare(strict_types=1);

namespace Drupal\drucron\Backlog;

use Drucron\Backlog as RunningBacklog;

/**
 * One batch of a backlog: what is asked for, and what has come of it.
 */
final class Batch {

  /**
   * The items that it has finished.
   */
  public int $done = 0;

  /**
   * The items that have failed, and that it has dropped or put off itself.
   */
  public int $failed = 0;

  /**
   * Whether this process can do no further batch.
   */
  public bool $needsNewProcess = FALSE;

  /**
   * Whether it has made way for someone else who is working the backlog.
   */
  public bool $isBusy = FALSE;

  public function __construct(
    // The most items that it may take. A backlog sets its own, lower size.
    public readonly int $limit,
    // The id of this process in drucron_owner, where it is while it lives.
    public readonly string $owner = '',
    // NULL in a PHP without the extension, where each run tries every item.
    private readonly ?RunningBacklog $running = NULL,
  ) {}

  /**
   * Whether to work an item now. If so, it is in hand until the next is taken.
   *
   * An exception, a time limit or a death is blamed on the item in hand.
   */
  public function take(int|string $id): bool {
    return $this->takeTogether([$id], 1) !== [];
  }

  /**
   * Those of some items, in their order, that are to go into one call.
   *
   * Offer as many more than the size as there are items waiting.
   *
   * @template T of int|string
   *
   * @phpstan-param array<T> $ids
   * @phpstan-return list<T>
   */
  public function takeTogether(array $ids, int $size): array {
    $keys = array_map(self::key(...), $ids);
    $taken = $this->running?->take($keys, $size) ?? array_slice($keys, 0, min($size, $this->limit));
    return array_values(array_intersect_key($ids, array_intersect($keys, $taken)));
  }

  /**
   * Says that an item in hand has failed, and stays in the backlog.
   */
  public function fail(int|string $id, string $error): void {
    $this->running?->fail(self::key($id), $error);
  }

  /**
   * Says that an item in hand is not ready, and is to wait for a cron run.
   */
  public function postpone(int|string $id): void {
    $this->running?->fail(self::key($id), NULL);
  }

  /**
   * The items that cannot be taken now, with the seconds that each has left.
   *
   * @phpstan-return array<int|string, int>
   */
  public function waiting(): array {
    return $this->running?->waiting() ?? [];
  }

  /**
   * Whether a failure record has an item's id as it is, and not a short form.
   */
  public static function isWholeId(string $key): bool {
    return !preg_match('/~[0-9a-f]{32}$/D', $key);
  }

  /**
   * An item's id as its failure record has it.
   */
  private static function key(int|string $id): string {
    $id = (string) $id;
    return strlen($id) <= 64 && preg_match('/^\P{C}+(?<! )$/Du', $id) ? $id : substr((string) preg_replace('/[^!-~]/', '', $id), 0, 31) . '~' . md5($id);
  }

}
