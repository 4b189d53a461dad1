<?php

declare(strict_types=1);

namespace Drupal\drucron\Database;

use Drupal\Core\Database\Connection;
use Drupal\drucron\Thresholds;

/**
 * Keeps Drupal's own connection usable through a long run.
 */
final class ConnectionKeeper {

  /**
   * How long to try to reconnect. Read early: reading it may take a query.
   */
  private float $retryFor = 0;

  /**
   * Whether a transaction may belong to the code that started the run.
   */
  private bool $callerHasTransaction = TRUE;

  /**
   * The lock id of this process, by which other hosts know its session.
   */
  private string $lockId = '';

  /**
   * Whether the connection has no client, after hangUp().
   */
  private bool $hasHungUp = FALSE;

  public function __construct(
    private readonly Connection $database,
    private readonly Thresholds $thresholds,
  ) {}

  /**
   * Keeps the server from closing the connection during a slow job.
   */
  public function prepare(string $lockId): void {
    $this->lockId = $lockId;
    $this->retryFor = $this->thresholds->seconds('retry_for');
    $this->callerHasTransaction = $this->database->inTransaction();
    $this->retrying(fn () => Sessions::prepare($this->database, $lockId));
  }

  /**
   * Whether a transaction is open, be it through Drupal's API or plain SQL.
   */
  public function inTransaction(): bool {
    $client = $this->database->getClientConnection();
    if ($client instanceof \PDO && $client->inTransaction()) {
      // PostgreSQL's driver says so of any connection that is lost.
      $lost = $this->database->databaseType() === 'pgsql' && $client->getAttribute(\PDO::ATTR_CONNECTION_STATUS) === 'Bad connection.';
      return !$lost || $this->database->inTransaction();
    }
    return $this->database->inTransaction();
  }

  /**
   * Reconnects if the connection is lost, or its server is no longer primary.
   *
   * @return bool
   *   TRUE if it was lost and no transaction went with it, so that what failed
   *   can simply be done again.
   *
   * @throws \RuntimeException
   *   If it is lost for good.
   */
  public function reconnectIfLost(): bool {
    $hadTransaction = $this->inTransaction();
    $wasLost = $this->reconnectDefault();
    // After one failure the database log writes on a connection of its own.
    foreach (Transactions::connections() as $other) {
      if ($other->getKey() === $this->database->getKey() && $other->getTarget() === 'dedicated_dblog' && !$other->inTransaction() && self::probe($other) !== NULL) {
        $wasLost = $this->reconnect($other) === NULL || $wasLost;
      }
    }
    return $wasLost && !$hadTransaction;
  }

  /**
   * Closes the connection of a process that will use it only in retrying().
   */
  public function hangUp(): void {
    (new \ReflectionProperty($this->database, 'connection'))->setValue($this->database, NULL);
    $this->hasHungUp = TRUE;
  }

  /**
   * Runs queries that are safe to repeat, and again if the connection is lost.
   *
   * @template T
   *
   * @phpstan-param \Closure(): T $queries
   * @phpstan-return T
   */
  public function retrying(\Closure $queries): mixed {
    if ($this->hasHungUp) {
      $error = $this->reconnect($this->database);
      $this->hasHungUp = $error === NULL ? FALSE : throw new \RuntimeException("Drupal's database connection could not be opened again: $error");
    }
    for ($tries = 1;; $tries++) {
      $inTransaction = $this->inTransaction();
      try {
        return $queries();
      }
      catch (\Exception $e) {
        $deadlock = !$inTransaction && Conflict::of($e, $this->database) === Conflict::Deadlock;
        if ($tries === 5 || !($deadlock || $this->reconnectIfLost())) {
          throw $e;
        }
      }
    }
  }

  /**
   * Restores the default connection, and says whether it was lost.
   */
  private function reconnectDefault(): bool {
    $error = self::probe($this->database);
    if ($error === NULL) {
      return FALSE;
    }
    // Its owner would carry on, unaware that its earlier writes are gone.
    if ($this->database->inTransaction() && $this->callerHasTransaction) {
      throw new \RuntimeException("Drupal's database connection was lost inside a transaction: $error");
    }
    $deadline = hrtime(TRUE) + $this->retryFor * 1e9;
    while (($error = $this->reconnect($this->database)) !== NULL) {
      if (hrtime(TRUE) >= $deadline) {
        // What follows is clean-up, which should not wait all over again.
        $this->retryFor = 0;
        throw new \RuntimeException("Drupal's database connection was lost and could not be restored: $error");
      }
      usleep(200000);
    }
    // Drupal still counts a transaction that it could not roll back.
    if ($this->database->inTransaction()) {
      $this->database->transactionManager()->voidClientTransaction();
    }
    return TRUE;
  }

  /**
   * Why the connection does not answer or takes no writes, or NULL.
   */
  public static function probe(Connection $database): ?string {
    if ($database->databaseType() === 'sqlite') {
      return NULL;
    }
    // A transaction may be read-only on purpose.
    $writes = !$database->inTransaction() && !Transactions::clientHasOne($database);
    try {
      @$database->getClientConnection()->query($writes ? $database->prefixTables('UPDATE {drucron_schedule} SET mark = 0 WHERE 1 = 0') : 'SELECT 1');
      return NULL;
    }
    catch (\Exception $e) {
      // A missing table, or PostgreSQL's failed transaction, is an answer too.
      $state = $e instanceof \mysqli_sql_exception ? $e->getSqlState() : (string) $e->getCode();
      return in_array($state, ['25P02', '42S02', '42P01'], TRUE) ? NULL : $e->getMessage();
    }
  }

  /**
   * Gives the connection object a new client, or returns why it cannot.
   */
  private function reconnect(Connection $database): ?string {
    try {
      $options = $database->getConnectionOptions();
      // Every service holds this very object, and core has no way to reopen it.
      (new \ReflectionProperty($database, 'connection'))->setValue($database, @$database::open($options));
      Sessions::prepare($database, $this->lockId);
      return self::probe($database);
    }
    catch (\Exception $e) {
      return $e->getMessage();
    }
  }

}
