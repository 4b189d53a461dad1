<?php

declare(strict_types=1);

namespace Drucron\Tools;

/**
 * The harm that the soak does to the database, and on the way to it.
 */
final class Server {

  /**
   * The proxy through which the site reaches the server.
   */
  private readonly Process $network;

  public function __construct(private readonly Site $site) {
    $arguments = [$site->env['DB_PORT'], "$site->dir/port", "$site->dir/silence"];
    $this->network = $site->start([PHP_BINARY, __DIR__ . '/network.php', ...$arguments]);
    while (!$port = @file_get_contents("$site->dir/port")) {
      usleep(20000);
    }
    putenv("DRUCRON_LOAD_PORT=$port");
  }

  /**
   * Whether it is PostgreSQL.
   */
  public function isPgsql(): bool {
    return $this->site->env['DB_KIND'] === 'pgsql';
  }

  /**
   * Has it drop about half of its connections.
   */
  public function dropConnections(): void {
    $ids = $this->site->query($this->isPgsql()
      ? 'SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND datname = current_database()'
      : 'SELECT id FROM information_schema.processlist WHERE id <> CONNECTION_ID() AND db = DATABASE()')->fetchAll(\PDO::FETCH_COLUMN);
    shuffle($ids);
    foreach (array_slice($ids, 0, intdiv(count($ids) + 1, 2)) as $id) {
      try {
        $this->site->query($this->isPgsql() ? "SELECT pg_terminate_backend($id)" : "KILL CONNECTION $id");
      }
      catch (\PDOException) {
        // It has ended by itself.
      }
    }
  }

  /**
   * Lets nothing pass on about half of its connections for a while.
   */
  public function silenceConnections(float $seconds): void {
    file_put_contents("{$this->site->dir}/silence", $seconds);
    posix_kill($this->network->pid, SIGUSR1);
  }

  /**
   * Keeps all writes out while a function runs, as a backup does.
   */
  public function lockTables(\Closure $meanwhile): void {
    $backup = $this->site->connect();
    try {
      $backup->exec($this->isPgsql()
        ? "BEGIN; SET LOCAL lock_timeout = '3s'; LOCK queue, semaphore, drucron_owner, drucron_failure, drucron_history IN SHARE MODE"
        : 'SET STATEMENT lock_wait_timeout = 3 FOR FLUSH TABLES WITH READ LOCK');
    }
    catch (\PDOException $e) {
      // A frozen process had a transaction open. The wait kept writes out too.
      if (!in_array($e->errorInfo[0], ['55P03', '40P01'], TRUE) && $e->errorInfo[1] !== 1205) {
        throw $e;
      }
    }
    $meanwhile();
  }

}
