<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Database\Connection;
use Drupal\drucron\Database\NativeConnection;

/**
 * Tells the supervisors on this host that a job has work.
 *
 * It is a datagram to an abstract socket, which takes no extension and no
 * file. If that is lost, the supervisor's next look finds the work.
 */
final class Wake {

  /**
   * In place of a job: any backlog may have work.
   */
  public const RECOUNT = '*';

  /**
   * The nanoseconds after a datagram in which one more would add nothing.
   */
  private const PAUSE = 2e6;

  /**
   * The same where no supervisor listens.
   */
  private const PAUSE_ALONE = 1e9;

  /**
   * The connection, for the rest of the request.
   *
   * @var resource|false
   */
  private static mixed $socket = FALSE;

  /**
   * By job: until when nothing is sent; INF while a commit is awaited.
   *
   * @var array<string, float>
   */
  private static array $quietUntil = [];

  /**
   * Does so now, or when the open transaction commits. Never waits or fails.
   */
  public static function supervisor(Connection $database, string $job): void {
    if (PHP_OS !== 'Linux' || hrtime(TRUE) < (self::$quietUntil[$job] ?? 0) || !function_exists('stream_socket_client')) {
      return;
    }
    if (!$database->inTransaction()) {
      self::send($database, $job);
      return;
    }
    self::$quietUntil[$job] = INF;
    $database->transactionManager()->addPostTransactionCallback(fn () => self::send($database, $job));
  }

  /**
   * Sends the datagram.
   */
  private static function send(Connection $database, string $job): void {
    $now = hrtime(TRUE);
    // Not every error handler heeds an @.
    set_error_handler(static fn (): bool => TRUE);
    if (!self::$socket || stream_socket_sendto(self::$socket, $job) < 0) {
      self::$socket = stream_socket_client("udg://\0drucron-" . NativeConnection::siteOf($database) . '-0');
      if (self::$socket && stream_set_blocking(self::$socket, FALSE)) {
        stream_socket_sendto(self::$socket, $job);
      }
    }
    restore_error_handler();
    self::$quietUntil[$job] = $now + (self::$socket ? self::PAUSE : self::PAUSE_ALONE);
  }

}
