<?php

declare(strict_types=1);

namespace Drupal\drucron_atomic;

use Drucron\Database;
use Drucron\Transaction;
use Drupal\Core\Database\Connection;
use Drupal\Core\Database\Transaction as DrupalTransaction;
use Drupal\Core\Database\Transaction\ClientConnectionTransactionState as State;
use Drupal\Core\Utility\Error;
use Drupal\drucron\Database\ConnectionKeeper;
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

  public function __construct(
    private readonly string $queue,
    private readonly Connection $database,
    private readonly Database $statements,
    private readonly ConnectionKeeper $keeper,
    private readonly StaleSnapshot $snapshot,
    private readonly Caches $caches,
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
    // The heartbeat may have renewed the leases since the transaction began.
    $isSnapshot = ($this->database->getConnectionOptions()['isolation_level'] ?? NULL) !== 'READ COMMITTED';
    return $isSnapshot && str_contains($sql, '{queue}') ? $this->snapshot->write($write) : $write();
  }

  /**
   * {@inheritdoc}
   */
  public function begin(): void {
    $this->client = $this->database->getClientConnection();
    $this->root = $this->database->startTransaction();
    $this->caches->hold();
  }

  /**
   * {@inheritdoc}
   */
  public function isOpen(): bool {
    return $this->root !== NULL && $this->database->getClientConnection() === $this->client && $this->client->inTransaction() && $this->database->inTransaction();
  }

  /**
   * {@inheritdoc}
   */
  public function prepare(): void {
    if (!$this->database->getClientConnection()->inTransaction()) {
      $this->database->transactionManager()->voidClientTransaction();
    }
    $this->caches->prepare();
  }

  /**
   * {@inheritdoc}
   */
  public function commit(): void {
    if ($this->database->getClientConnection()->inTransaction()) {
      $this->database->getClientConnection()->commit();
    }
  }

  /**
   * {@inheritdoc}
   */
  public function rollBack(): bool {
    $this->database->transactionManager()->voidClientTransaction();
    try {
      if ($this->database->getClientConnection()->inTransaction()) {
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
    $manager = $this->database->transactionManager();
    $manager->voidClientTransaction();
    $isKept = $committed || $early;
    (new \ReflectionMethod($manager, 'setConnectionTransactionState'))->invoke($manager, $isKept ? State::Committed : State::RolledBack);
    $this->client = NULL;
    try {
      try {
        $this->caches->release($committed);
      }
      finally {
        $this->root = NULL;
      }
    }
    catch (\Throwable $e) {
      // It is no item's failure, as the transaction is over.
      Error::logException($this->logger, $e);
    }
    if ($early && !$this->hasWarned) {
      $this->hasWarned = TRUE;
      $this->logger->warning('The worker of the atomic queue %queue has committed by itself or changed the schema. No item is lost, but the writes of one that does so can be repeated.', ['%queue' => $this->queue]);
    }
  }

}
