<?php

declare(strict_types=1);

namespace Drupal\drucron\Database;

use Drupal\Core\Database\Connection;

/**
 * What the database server knows and allows of sessions.
 */
final class Sessions {

  /**
   * Keeps a session open through a slow job, and lets other hosts see it.
   */
  public static function prepare(Connection $database, string $lockId): void {
    // A literal: ProxySQL pins a session that sets a variable to an expression.
    if ($database->databaseType() === 'mysql' && $database->query('SELECT @@SESSION.wait_timeout')->fetchField() < 28800) {
      $database->query('SET SESSION wait_timeout = 28800');
    }
    // Unlike an advisory lock, a name does not pile up in a pooler's sessions.
    // The probes end the session of a lost host.
    if ($database->databaseType() === 'pgsql') {
      $database->query("SELECT set_config('application_name', :name, FALSE), set_config('tcp_keepalives_idle', '30', FALSE), set_config('tcp_keepalives_interval', '5', FALSE)", [':name' => "drucron $lockId"]);
    }
  }

  /**
   * Whether the server shows a session of the process that has this lock id.
   */
  public static function exists(Connection $database, string $lockId): bool {
    return $database->databaseType() === 'pgsql'
      && $database->query('SELECT 1 FROM pg_stat_activity WHERE application_name = LEFT(:name, 63)', [':name' => "drucron $lockId"])->fetchField();
  }

  /**
   * Whether the server would show a session of that process, but has none.
   */
  public static function isGone(Connection $database, string $lockId): bool {
    if ($database->databaseType() !== 'pgsql' || self::exists($database, $lockId)) {
      return FALSE;
    }
    // A pooler hides sessions, and tells its clients process ids of its own.
    $client = $database->getClientConnection();
    $told = method_exists($client, 'getPid') ? $client->getPid() : $client->pgsqlGetPid();
    return $told === (int) $database->query('SELECT pg_backend_pid()')->fetchField();
  }

  /**
   * The most that the server grants the site, or 0 for no limit.
   */
  public static function limit(Connection $database): int {
    return (int) match ($database->databaseType()) {
      // In a session, the second is the account's own limit if it has one.
      'mysql' => $database->query('SELECT LEAST(@@max_connections, IF(@@SESSION.max_user_connections > 0, @@SESSION.max_user_connections, @@max_connections))')->fetchField(),
      'pgsql' => $database->query("SELECT LEAST(CAST(current_setting('max_connections') AS int) - CAST(current_setting('superuser_reserved_connections') AS int), NULLIF(rolconnlimit, -1), NULLIF(datconnlimit, -1)) FROM pg_roles, pg_database WHERE rolname = session_user AND datname = current_database()")->fetchField(),
      default => 0,
    };
  }

}
