<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Database\Database;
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
   * The queues of other kinds that this process has opened.
   *
   * @var array<string, string>
   */
  private static array $opened = [];

  /**
   * Calls a hook. Its items stay held until free().
   */
  public static function during(Job $hook): void {
    [self::$hook, self::$expire] = [$hook->id, self::expireOf($hook->id)];
    try {
      // A constructor may have opened them.
      array_map(self::holdQueue(...), self::$opened);
      ($hook->callback)();
    }
    finally {
      [self::$hook, self::$expire] = [NULL, 0];
    }
  }

  /**
   * Notes a queue of another kind.
   */
  public static function noteOpened(string $name): void {
    if (!isset(self::$opened[$name])) {
      self::holdQueue(self::$opened[$name] = $name);
    }
  }

  /**
   * Frees the items of a hook that has ended, and of all that no process runs.
   */
  public static function free(string $ended = ''): void {
    $database = Database::getConnection('default', 'default');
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
   * Has the extension leave a queue alone whenever the present hook runs.
   */
  private static function holdQueue(string $name): void {
    // That one opens every queue, to collect its garbage.
    if (self::$hook !== NULL && self::$hook !== 'system_cron') {
      Database::getConnection('default', 'default')->merge('drucron_pace')->key('job', Job::QUEUE_PREFIX . $name)->fields(['held_by' => self::$hook])->execute();
    }
  }

  /**
   * The value that stands for a hook.
   */
  private static function expireOf(string $hook): int {
    return self::FIRST + crc32($hook);
  }

}
