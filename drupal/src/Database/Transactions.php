<?php

declare(strict_types=1);

namespace Drupal\drucron\Database;

use Drupal\Core\Database\Connection;
use Drupal\Core\Database\Database;
use Drupal\Core\Database\Transaction\TransactionManagerBase;

/**
 * Rolls back for code that fails or is cut off: Drupal would commit its half.
 */
final class Transactions {

  /**
   * Runs code in a transaction, which is rolled back if the code throws.
   *
   * @template T
   *
   * @phpstan-param \Closure(): T $code
   * @phpstan-return T
   */
  public static function run(Connection $database, \Closure $code): mixed {
    $transaction = $database->startTransaction();
    try {
      return $code();
    }
    catch (\Throwable $e) {
      try {
        $transaction->rollBack();
      }
      catch (\Exception) {
        // The server has done so already, and the first error says why.
      }
      throw $e;
    }
  }

  /**
   * Whether they may read from a snapshot and lock gaps: MySQL's own default.
   */
  public static function haveSnapshots(Connection $database): bool {
    return $database->databaseType() === 'mysql' && ($database->getConnectionOptions()['isolation_level'] ?? NULL) !== 'READ COMMITTED';
  }

  /**
   * How many transactions each open connection has, by its object id.
   *
   * @phpstan-return array<int, int>
   */
  public static function depths(): array {
    return array_map(fn (Connection $database): int => count(self::stack($database)) ?: (int) self::clientHasOne($database), self::connections());
  }

  /**
   * Whether one is starting or ending. Cache tags follow only after a commit.
   */
  public static function areChanging(): bool {
    return in_array(TransactionManagerBase::class, array_column(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS), 'class'), TRUE);
  }

  /**
   * Rolls back all but those that depths() has counted.
   *
   * @phpstan-param array<int, int> $kept
   */
  public static function rollBack(array $kept): void {
    foreach (self::connections() as $key => $database) {
      try {
        foreach (array_reverse(array_slice(self::stack($database), $kept[$key] ?? 0, NULL, TRUE), TRUE) as $id => $item) {
          $database->transactionManager()->rollback($item->name, (string) $id);
        }
        if (empty($kept[$key]) && self::clientHasOne($database)) {
          $database->getClientConnection()->rollBack();
        }
        // Before PHP 8.4, this driver knows of none that plain SQL has begun.
        if (empty($kept[$key]) && $database->databaseType() === 'sqlite') {
          $database->getClientConnection()->exec('SAVEPOINT drucron; ROLLBACK');
        }
      }
      catch (\Exception) {
        // The connection is lost, and the server rolls back by itself.
        $database->transactionManager()->voidClientTransaction();
      }
    }
  }

  /**
   * The open connections, by object id. Core has no list of them.
   *
   * @phpstan-return array<int, \Drupal\Core\Database\Connection>
   */
  public static function connections(): array {
    $all = array_merge(...array_map(array_values(...), array_values((new \ReflectionProperty(Database::class, 'connections'))->getValue())));
    return array_combine(array_map(spl_object_id(...), $all), $all);
  }

  /**
   * A connection's transaction and savepoints, by their ids.
   *
   * @phpstan-return array<string, \Drupal\Core\Database\Transaction\StackItem>
   */
  private static function stack(Connection $database): array {
    return $database->inTransaction() ? (new \ReflectionProperty(TransactionManagerBase::class, 'stack'))->getValue($database->transactionManager()) : [];
  }

  /**
   * Whether the client has a transaction, which plain SQL may have begun.
   */
  public static function clientHasOne(Connection $database): bool {
    $client = $database->getClientConnection();
    return $client instanceof \PDO && $client->inTransaction();
  }

}
