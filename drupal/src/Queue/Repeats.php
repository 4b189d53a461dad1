<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\KeyValueStore\KeyValueExpirableFactoryInterface;
use Drupal\Core\KeyValueStore\KeyValueStoreExpirableInterface;
use Drupal\Core\Queue\DelayedRequeueException;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Job\HookPace;
use Drupal\drucron\Job\Job;

/**
 * Items whose worker queues their own payload again, as one that polls does.
 *
 * Such a queue is never empty. Cron gives it its budget in each run, and so a
 * supervisor gives those items that much in each round of the hooks.
 */
final class Repeats {

  /**
   * The most seconds between two deliveries that count as theirs.
   */
  private const OVERHEAD = 0.5;

  /**
   * The name of the queue whose worker is running, if that is watched.
   */
  private static ?string $working = NULL;

  /**
   * The digests of what that worker has put into its own queue, as keys.
   *
   * @var array<int|string, true>
   */
  private static array $added = [];

  /**
   * The rounds that were read for the first items, by job id.
   *
   * @var array<string, array<string, mixed>>
   */
  private array $readAhead = [];

  public function __construct(
    private readonly KeyValueExpirableFactoryInterface $keyValue,
    private readonly TimeInterface $time,
    private readonly HookPace $pace,
    private readonly ConnectionKeeper $keeper,
  ) {}

  /**
   * For a queue class: notes a new item.
   */
  public static function noteCreated(string $queue, mixed $data): void {
    if ($queue === self::$working) {
      self::$added[self::digest($data)] = TRUE;
    }
  }

  /**
   * Reads what a queue's first item needs.
   *
   * Inside the item's call, an error of that statement would pass for the
   * worker's, and could have an item repeated that has succeeded.
   */
  public function prepare(Job $job): void {
    $this->readAhead[$job->id] = $this->keeper->retrying(fn (): array => $this->roundOf($job));
  }

  /**
   * A worker that delays such items once they have had the queue's budget.
   */
  public function watch(Job $job, \Closure $worker): \Closure {
    $name = Job::nameOf($job->id);
    // Most workers never add to their queue, and are spared the digests.
    $isSuspect = TRUE;
    return function (mixed $data) use ($job, $name, $worker, &$isSuspect): void {
      self::$working = $name;
      self::$added = [];
      try {
        $isSuspect ? $this->deliver($job, $worker, $data, $isSuspect) : $worker($data);
      }
      finally {
        self::$working = NULL;
        $isSuspect = $isSuspect || self::hasAdded();
      }
    };
  }

  /**
   * The Unix time since which items repeat, for each job that has had to rest.
   *
   * @phpstan-return array<string, float>
   */
  public function resting(): array {
    $rests = fn (array $round): bool => $round['payloads'] && $round['isSpent'];
    return array_map(fn (array $round): float => $round['since'], array_filter($this->store()->getAll(), $rests));
  }

  /**
   * Delivers or delays an item, and notes whether any of its queue repeat.
   */
  private function deliver(Job $job, \Closure $worker, mixed $data, bool &$isSuspect): void {
    // Beforehand, as a worker may change an object and queue that.
    $digest = self::digest($data);
    $started = $this->time->getCurrentMicroTime();
    $round = $this->readAhead[$job->id] ?? $this->roundOf($job);
    unset($this->readAhead[$job->id]);
    // Now, as the worker may throw. Reading this for each requeue would pass
    // for work.
    $isSuspect = (bool) $round['payloads'];
    $pace = $this->pace->seconds(TRUE);
    $wasKnown = isset($round['payloads'][$digest]);
    $isInRound = $started < $round['until'] && $round['until'] <= $started + $pace;
    if ($wasKnown && $isInRound && $round['spent'] >= $job->options->budget) {
      throw new DelayedRequeueException((int) ceil($round['until'] - $started));
    }
    $worker($data);
    if ($wasKnown || isset(self::$added[$digest])) {
      $now = $this->time->getCurrentMicroTime();
      if (!$round['payloads']) {
        $round = ['since' => $started, 'last' => $started, 'isSpent' => FALSE] + $round;
      }
      if (!$isInRound) {
        $round = ['spent' => 0, 'until' => $started + $pace] + $round;
      }
      $round['spent'] += $now - max($round['last'], $started - self::OVERHEAD);
      $round = ['last' => $now, 'isSpent' => $round['isSpent'] || $round['spent'] >= $job->options->budget] + $round;
      $round['payloads'] = array_filter([$digest => isset(self::$added[$digest])] + $round['payloads']);
      $this->store()->setWithExpire($job->id, $round, 2 * $pace + (int) $job->options->budget);
      $isSuspect = (bool) $round['payloads'];
    }
  }

  /**
   * A queue's present round.
   *
   * @phpstan-return array<string, mixed>
   */
  private function roundOf(Job $job): array {
    return $this->store()->get($job->id) ?? ['payloads' => [], 'until' => 0];
  }

  /**
   * Each such queue's present round, by job id.
   */
  private function store(): KeyValueStoreExpirableInterface {
    return $this->keyValue->get('drucron.repeats');
  }

  /**
   * Whether the last worker has added to its own queue.
   */
  private static function hasAdded(): bool {
    return self::$added !== [];
  }

  /**
   * Tells a payload from others.
   */
  private static function digest(mixed $data): string {
    return hash('xxh3', serialize($data));
  }

}
