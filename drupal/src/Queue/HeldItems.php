<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Database\Connection;
use Drupal\Core\Database\Database;
use Drupal\Core\Database\DatabaseException;
use Drupal\Core\KeyValueStore\KeyValueStoreExpirableInterface;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Thresholds;

// Queue objects are serialized and made anywhere, so this is no service.
// phpcs:disable DrupalPractice.Objects.GlobalDrupal

/**
 * Keeps the items that a hook queues from other processes until it has ended.
 *
 * In core's table they get an expire value that stands for the hook, and in
 * Redis a lease. Any other job waits as a whole. Each kind of hold ends by
 * itself after lock_timeout, when core's own lock would.
 */
final class HeldItems {

  /**
   * The hook that opens every queue, only to collect its garbage.
   */
  public const COLLECTOR = 'system_cron';

  /**
   * The expire value of new items in this process; 0 outside a hook.
   */
  public static int $expire = 0;

  /**
   * The hook that this process runs.
   */
  private static ?string $hook = NULL;

  /**
   * The jobs that this run of the hook has made to wait, or not, as keys.
   *
   * @var array<string, true>
   */
  private static array $jobs = [];

  /**
   * The Redis queues in which it holds items, by name.
   *
   * @var array<string, \Drupal\drucron\Queue\HoldingRedisQueue>
   */
  private static array $leased = [];

  /**
   * Whether each queue of another kind that was opened has items ready.
   *
   * @var array<string, \Closure>
   */
  private static array $opened = [];

  /**
   * Calls a hook, and then frees its items.
   */
  public static function during(Job $hook): void {
    self::$hook = $hook->id;
    self::$expire = $mark = Expire::heldBy($hook->id, \Drupal::time()->getCurrentTime() + self::lifetime());
    try {
      // A constructor may have opened them.
      array_map(self::holdJob(...), array_keys(self::$opened), self::$opened);
      ($hook->callback)();
    }
    finally {
      $leased = self::$leased;
      [self::$hook, self::$expire, self::$jobs, self::$leased] = [NULL, 0, [], []];
      try {
        array_map(self::freeRows(...), array_intersect(self::marks(), [$mark]));
        foreach ($leased as $name => $queue) {
          $queue->free($hook->id);
          self::notes()->delete(md5("$hook->id $name"));
        }
      }
      catch (\Exception) {
        // The hook's own error says more, and the next free() finds the items.
      }
    }
  }

  /**
   * The id of the hook that this process runs, if any.
   */
  public static function hook(): ?string {
    return self::$hook;
  }

  /**
   * The most seconds for which an item is held.
   */
  public static function lifetime(): int {
    return (int) ceil(\Drupal::service(Thresholds::class)->seconds('lock_timeout'));
  }

  /**
   * Notes a queue whose items cannot be held singly.
   */
  public static function noteOpened(string $name): void {
    $hasReady = fn (): bool => \Drupal::service(ItemAccess::class)->countReady($name) > 0;
    if (self::$hook !== self::COLLECTOR) {
      self::holdJob(Job::QUEUE_PREFIX . $name, self::$opened[Job::QUEUE_PREFIX . $name] = $hasReady);
    }
  }

  /**
   * Notes for a rescuer that the running hook holds items in a Redis queue.
   */
  public static function noteLeased(string $name, HoldingRedisQueue $queue): void {
    if (!isset(self::$leased[$name])) {
      self::$leased[$name] = $queue;
      self::notes()->setWithExpire(md5(self::$hook . " $name"), [self::$hook, $name], 2 * self::lifetime());
    }
  }

  /**
   * Has a whole queue or backlog wait while the running hook runs, if one does.
   *
   * Not if its work has had no turn since that hook's last run, or a hook that
   * is always running would starve it.
   *
   * @phpstan-param (\Closure(): bool)|null $hasReady
   */
  public static function holdJob(string $job, ?\Closure $hasReady = NULL): void {
    if (self::$hook === NULL || self::$hook === self::COLLECTOR || isset(self::$jobs[$job])) {
      return;
    }
    self::$jobs[$job] = TRUE;
    $sql = 'SELECT [job] FROM {drucron_history} WHERE [job] IN (:jobs[]) ORDER BY [started] DESC';
    $both = [':jobs[]' => [$job, self::$hook]];
    $starves = $hasReady !== NULL && self::database()->queryRange($sql, 0, 1, $both)->fetchField() === self::$hook && $hasReady();
    self::database()->merge('drucron_pace')->key('job', $job)->fields(['held_by' => $starves ? NULL : self::$hook])->execute();
  }

  /**
   * Frees the items of a hook that has ended, and of all that no process runs.
   */
  public static function free(string $ended = ''): void {
    [$marks, $notes] = [self::marks(), self::notes()->getAll()];
    $running = $marks || $notes ? self::column('drucron_owner', 'SELECT [job] FROM {drucron_owner} WHERE [job] IS NOT NULL AND [rescuer] IS NULL') : [];
    $running = array_diff($running, [$ended]);
    foreach ($marks as $mark) {
      $hooks = array_filter($running, fn (string $job): bool => Expire::isHeldBy($job, $mark));
      if (!$hooks || Expire::of($mark, \Drupal::time()->getCurrentTime()) !== Expire::Held) {
        self::freeRows($mark);
      }
    }
    $left = array_filter($notes, fn (array $note): bool => !in_array($note[0], $running, TRUE));
    foreach ($left as $key => [$hook, $name]) {
      try {
        $queue = \Drupal::queue($name);
        $queue instanceof HoldingRedisQueue && $queue->free($hook);
        self::notes()->delete($key);
      }
      catch (\Exception) {
        // Redis is away, which must not stop the other jobs.
      }
    }
  }

  /**
   * The expire values of the held items in core's table.
   *
   * @phpstan-return list<int>
   */
  private static function marks(): array {
    return array_map(intval(...), self::column('queue', 'SELECT DISTINCT [expire] FROM {queue} WHERE [expire] < 0'));
  }

  /**
   * Frees the items that have one of those.
   */
  private static function freeRows(int $mark): void {
    self::database()->update('queue')->fields(['expire' => 0])->condition('expire', $mark)->execute();
    Wake::supervisor(self::database(), '');
  }

  /**
   * Reads a table that core has yet to make, or that an uninstall has dropped.
   *
   * @phpstan-return list<string>
   */
  private static function column(string $table, string $sql): array {
    try {
      return array_values(self::database()->query($sql)->fetchCol());
    }
    catch (DatabaseException $e) {
      return self::database()->schema()->tableExists($table) ? throw $e : [];
    }
  }

  /**
   * Which hooks hold items in which Redis queues.
   */
  private static function notes(): KeyValueStoreExpirableInterface {
    return \Drupal::keyValueExpirable('drucron.held');
  }

  /**
   * The site's connection, whichever a hook has made the active one.
   */
  private static function database(): Connection {
    return Database::getConnection('default', 'default');
  }

}
