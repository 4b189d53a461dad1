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
   * Of the limits that the site shares with others, the one with least room.
   *
   * @phpstan-return array{limit: int, used: int}
   *   The limit is 0 if there is none.
   */
  public static function tightestLimit(Connection $database): array {
    $sessions = 'SELECT COUNT(*) FROM pg_stat_activity WHERE datid IS NOT NULL AND usesysid IS NOT NULL';
    $limits = match ($database->databaseType()) {
      'mysql' => [
        // In a session, this is the account's own limit if it has one.
        $database->query("SELECT @@SESSION.max_user_connections AS most, COUNT(*) AS used FROM information_schema.processlist WHERE user = SUBSTRING_INDEX(USER(), '@', 1)")->fetchObject(),
        // The list of processes leaves out those of other users.
        (object) [
          'most' => $database->query('SELECT @@max_connections')->fetchField(),
          'used' => $database->query("SHOW GLOBAL STATUS LIKE 'Threads_connected'")->fetchField(1),
        ],
      ],
      'pgsql' => $database->query("SELECT CAST(current_setting('max_connections') AS int) - CAST(current_setting('superuser_reserved_connections') AS int) AS most, ($sessions) AS used
        UNION ALL SELECT rolconnlimit, ($sessions AND usename = rolname) FROM pg_roles WHERE rolname = session_user
        UNION ALL SELECT datconnlimit, ($sessions AND datid = pg_database.oid) FROM pg_database WHERE datname = current_database()")->fetchAll(),
      default => [],
    };
    $limits = array_filter((array) $limits, fn (mixed $limit): bool => $limit->most > 0);
    usort($limits, fn (mixed $a, mixed $b): int => 2 * $a->most - 3 * $a->used <=> 2 * $b->most - 3 * $b->used);
    return ['limit' => (int) ($limits[0]->most ?? 0), 'used' => (int) ($limits[0]->used ?? 0)];
  }

}
