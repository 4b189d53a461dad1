<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Database\Connection;
use Drupal\Core\Database\DatabaseException;
use Drupal\drucron\Job\Job;

/**
 * Keeps the items that a hook queues from other processes until it has ended.
 *
 * In core's table they get an expire value that stands for the hook. A queue
 * of another kind waits as a whole, once the hook has opened it.
 */
final class HeldItems {

  /**
   * The least of those values, in the year 8307. No lease reaches it.
   */
  private const FIRST = 200000000000;

  /**
   * The expire value of new items in this process; 0 outside a hook.
   */
  public static int $expire = 0;

  /**
   * The hook that this process runs.
   */
  private static ?string $hook = NULL;

  /**
   * The queues of other kinds that this process has opened, as keys.
   *
   * @var array<string, true>
   */
  private static array $opened = [];

  /**
   * Calls a hook. Its items stay held until free().
   */
  public static function during(Connection $database, Job $hook): void {
    [self::$hook, self::$expire] = [$hook->id, self::expireOf($hook->id)];
    try {
      // A constructor may have opened them.
      foreach (array_keys(self::$opened) as $name) {
        self::holdQueue($database, (string) $name);
      }
      ($hook->callback)();
    }
    finally {
      [self::$hook, self::$expire] = [NULL, 0];
    }
  }

  /**
   * Notes a queue of another kind. The extension heeds it while the hook runs.
   */
  public static function holdQueue(Connection $database, string $name): void {
    self::$opened[$name] = TRUE;
    // That one opens every queue, to collect its garbage.
    if (self::$hook !== NULL && self::$hook !== 'system_cron') {
      $database->merge('drucron_pace')->key('job', Job::QUEUE_PREFIX . $name)->fields(['held_by' => self::$hook])->execute();
    }
  }

  /**
   * Frees the items of a hook that has ended, and of all that no process runs.
   */
  public static function free(Connection $database, string $ended = ''): void {
    try {
      $held = $database->query('SELECT DISTINCT [expire] FROM {queue} WHERE [expire] BETWEEN ' . self::FIRST . ' AND ' . (self::FIRST + 0xFFFFFFFF))->fetchCol();
    }
    catch (DatabaseException $e) {
      // Core makes the table with the first item.
      $held = $database->schema()->tableExists('queue') ? throw $e : [];
    }
    $running = $held ? $database->query('SELECT [job] FROM {drucron_owner} WHERE [job] <> :job', [':job' => $ended])->fetchCol() : [];
    foreach (array_diff($held, array_map(self::expireOf(...), $running)) as $expire) {
      $database->update('queue')->fields(['expire' => 0])->condition('expire', $expire)->execute();
      Wake::supervisor($database, '');
    }
  }

  /**
   * The value that stands for a hook.
   */
  private static function expireOf(string $hook): int {
    return self::FIRST + crc32($hook);
  }

}
