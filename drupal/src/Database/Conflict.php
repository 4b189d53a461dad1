<?php

declare(strict_types=1);

namespace Drupal\drucron\Database;

use Drucron\Transaction;
use Drupal\Core\Database\Connection;
use Drupal\Core\Database\StatementInterface;
use Drupal\Core\Database\Transaction\TransactionManagerInterface;

/**
 * The ways in which the site's database turns one process away for another.
 */
enum Conflict {

  // The transaction is over, and is worth trying again at once.
  case Deadlock;
  // The statement has waited too long for a lock.
  case Timeout;

  /**
   * The conflict behind an exception, or NULL.
   *
   * Only the code of the driver's own error counts. Text can be anybody's.
   */
  public static function of(\Throwable $error, Connection $database): ?self {
    for (; $error !== NULL; $error = $error->getPrevious()) {
      [$state, $number] = match (TRUE) {
        $error instanceof \PDOException => (array) $error->errorInfo + [NULL, NULL],
        $error instanceof \mysqli_sql_exception => [$error->getSqlState(), $error->getCode()],
        default => [NULL, NULL],
      };
      $conflict = match ($database->databaseType()) {
        'mysql' => self::onMysql($number, $error->getMessage()),
        'pgsql' => ['40001' => self::Deadlock, '40P01' => self::Deadlock, '55P03' => self::Timeout][$state ?? ''] ?? NULL,
        // SQLITE_BUSY.
        default => $number === 5 ? self::Timeout : NULL,
      };
      if ($conflict !== NULL && self::cameThroughDrupal($error)) {
        return $conflict;
      }
    }
    return NULL;
  }

  /**
   * The conflict that an error number of MySQL or MariaDB stands for.
   */
  private static function onMysql(mixed $number, string $message): ?self {
    return match ($number) {
      // A row that is newer than the snapshot; a deadlock; a cluster's veto.
      1020, 1213, 3101 => self::Deadlock,
      // What an inner rollback meets once a deadlock has ended the transaction.
      1305 => str_contains($message, 'SAVEPOINT ') ? self::Deadlock : NULL,
      1205 => self::Timeout,
      default => NULL,
    };
  }

  /**
   * Whether Drupal called the driver, and not a module for a client of its own.
   */
  private static function cameThroughDrupal(\Throwable $error): bool {
    $caller = $error->getTrace()[1]['class'] ?? '';
    $layer = [StatementInterface::class, Connection::class, TransactionManagerInterface::class, Transaction::class];
    return (bool) array_filter($layer, fn (string $class): bool => is_a($caller, $class, TRUE));
  }

}
