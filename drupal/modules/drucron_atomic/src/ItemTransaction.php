<?php

declare(strict_types=1);

namespace Drupal\drucron_atomic;

use Drucron\Database;
use Drucron\DatabaseException;
use Drucron\Runner;
use Drucron\Transaction;
use Drupal\Core\Database\Connection;
use Drupal\Core\Database\Transaction as DrupalTransaction;
use Drupal\Core\Database\Transaction\ClientConnectionTransactionState as State;
use Drupal\Core\Utility\Error;
use Drupal\drucron\Database\Conflict;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Database\Transactions;
use Drupal\drucron\Queue\StaleSnapshot;
use Psr\Log\LoggerInterface;

/**
 * A transaction of Drupal's connection, for the items of one atomic queue.
 *
 * It ends on the client, since Drupal would refuse to while a worker has left
 * one of its own open. Drupal is told afterwards how it ended.
 */
final class ItemTransaction implements Transaction {

  /**
   * Drupal's object, whose destructor runs the post-transaction callbacks.
   */
  private ?DrupalTransaction $root = NULL;

  /**
   * The client that it began on. Reconnecting replaces that.
   */
  private ?\PDO $client = NULL;

  /**
   * Whether the log says already that the worker commits.
   */
  private bool $hasWarned = FALSE;

  /**
   * Whether the session has snapshots that a transaction can do without.
   */
  private ?bool $avoidsSnapshot = NULL;

  /**
   * Its post-transaction callbacks.
   */
  private Callbacks $callbacks;

  public function __construct(
    private readonly string $queue,
    private readonly Connection $database,
    private readonly Database $statements,
    private readonly ConnectionKeeper $keeper,
    private readonly StaleSnapshot $snapshot,
    private readonly Caches $caches,
    private readonly SideEffects $sideEffects,
    private readonly LoggerInterface $logger,
  ) {}

  /**
   * {@inheritdoc}
   */
  public function select(string $sql, array $values = []): array {
    return $this->statements->select($sql, $values);
  }

  /**
   * {@inheritdoc}
   */
  public function execute(string $sql, array $values = []): int {
    $write = fn (): int => $this->statements->execute($sql, $values);
    if (!str_contains($sql, '{queue}')) {
      return $write();
    }
    // The heartbeat may have renewed the leases since the transaction began.
    return $this->blamingConflicts(Transactions::haveSnapshots($this->database) && !$this->avoidsSnapshot ? fn (): int => $this->snapshot->write($write) : $write);
  }

  /**
   * {@inheritdoc}
   */
  public function begin(): void {
    $this->client = $this->database->getClientConnection();
    $this->sideEffects->watch();
    $this->callbacks = new Callbacks($this->database);
    // A binary log of statements works only with snapshots.
    $this->avoidsSnapshot ??= Transactions::haveSnapshots($this->database)
      && !$this->database->query("SELECT @@log_bin AND @@binlog_format = 'STATEMENT'")->fetchField();
    if ($this->avoidsSnapshot) {
      // As without a transaction, a worker then sees and changes what is there
      // now. A snapshot would clash with each save that editors make meanwhile.
      $this->database->query('SET TRANSACTION ISOLATION LEVEL READ COMMITTED');
    }
    $this->root = $this->database->startTransaction();
    $this->caches->hold();
  }

  /**
   * Commits now if the running item has callbacks, and runs them as part of it.
   *
   * They cannot be stored, so only the item, which stays, can bring them back.
   */
  public function runCallbacks(): void {
    if (!$this->isOpen() || !$this->callbacks->haveNewWork()) {
      return;
    }
    // The client learns only from an answer that a transaction has failed.
    $this->database->query('SELECT 1');
    if ($this->isOpen()) {
      $this->sideEffects->note(SideEffects::CALLBACK);
      // The items before it must not stay with their writes committed.
      if ($finished = Runner::settle($this->queue)) {
        $this->execute('DELETE FROM {queue} WHERE item_id IN (' . implode(', ', $finished) . ')');
      }
      $this->prepare();
      $this->commit();
      $this->tellDrupal(TRUE, TRUE);
    }
  }

  /**
   * {@inheritdoc}
   */
  public function mustCommit(): bool {
    // Or a later item's failure would have the mail sent again.
    return $this->sideEffects->has(SideEffects::MAIL);
  }

  /**
   * {@inheritdoc}
   *
   * @phpstan-impure
   */
  public function isOpen(): bool {
    return $this->root !== NULL && $this->database->getClientConnection() === $this->client && $this->clientHasOne() && $this->database->inTransaction();
  }

  /**
   * {@inheritdoc}
   */
  public function prepare(): void {
    if (!$this->clientHasOne()) {
      $this->database->transactionManager()->voidClientTransaction();
    }
    $this->blamingConflicts($this->caches->prepare(...));
  }

  /**
   * {@inheritdoc}
   */
  public function commit(): void {
    if ($this->clientHasOne()) {
      // A cluster reports its conflicts only now.
      $this->blamingConflicts(fn (): bool => $this->database->getClientConnection()->commit());
    }
  }

  /**
   * {@inheritdoc}
   */
  public function rollBack(): bool {
    $this->database->transactionManager()->voidClientTransaction();
    try {
      if ($this->clientHasOne()) {
        $this->database->getClientConnection()->rollBack();
      }
    }
    catch (\PDOException) {
      // The connection is lost, and the server rolls back.
    }
    $this->keeper->reconnectIfLost();
    return $this->database->getClientConnection() !== $this->client;
  }

  /**
   * {@inheritdoc}
   */
  public function ended(bool $committed, bool $early): void {
    $isByWorker = $early && $this->root !== NULL;
    try {
      $this->tellDrupal($committed, $committed || $early);
    }
    catch (\Throwable $e) {
      // It is no item's failure, as the transaction is over.
      Error::logException($this->logger, $e);
    }
    if ($isByWorker && !$this->hasWarned) {
      $this->hasWarned = TRUE;
      $this->logger->warning('The worker of the atomic queue %queue has committed by itself or changed the schema. No item is lost, but the writes of one that does so can be repeated.', ['%queue' => $this->queue]);
    }
  }

  /**
   * Whether the client is in a transaction, whatever Drupal believes.
   */
  private function clientHasOne(): bool {
    $client = $this->database->getClientConnection();
    if (PHP_VERSION_ID >= 80400 || $this->database->databaseType() !== 'sqlite') {
      return $client->inTransaction();
    }
    // That driver knows of none that Drupal has begun. SQLite refuses a second.
    try {
      $client->exec('BEGIN; ROLLBACK');
      return FALSE;
    }
    catch (\PDOException) {
      return TRUE;
    }
  }

  /**
   * Says how it has ended, at which Drupal runs the callbacks.
   */
  private function tellDrupal(bool $keepsAll, bool $keepsAny): void {
    $manager = $this->database->transactionManager();
    $manager->voidClientTransaction();
    (new \ReflectionMethod($manager, 'setConnectionTransactionState'))->invoke($manager, $keepsAny ? State::Committed : State::RolledBack);
    $this->client = NULL;
    try {
      $this->caches->release($keepsAll);
      $this->sideEffects->record($this->queue);
    }
    finally {
      $this->root = NULL;
    }
  }

  /**
   * Takes a step towards the commit, and tells the extension of a conflict.
   *
   * @template T
   *
   * @phpstan-param \Closure(): T $step
   * @phpstan-return T
   */
  private function blamingConflicts(\Closure $step): mixed {
    try {
      return $step();
    }
    catch (\Exception $e) {
      throw Conflict::of($e, $this->database) === NULL ? $e : new DatabaseException("Its commit has met another transaction: {$e->getMessage()}", DatabaseException::CONFLICT, $e);
    }
  }

}
