<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue\Storage;

use Drupal\Core\Database\Connection;
use Drupal\drucron\Database\Conflict;
use Drupal\drucron\Database\Transactions;
use Drupal\drucron\Queue\StaleSnapshot;

/**
 * Drupal's connection, with the locks and the bulk writes that its API lacks.
 */
final class Sql {

  /**
   * How often a transaction of our own is tried, if it ends in a deadlock.
   */
  private const TRIES = 10;

  /**
   * One of mysql, pgsql and sqlite.
   */
  public readonly string $dialect;

  public function __construct(public readonly Connection $database, private readonly StaleSnapshot $snapshot) {
    $this->dialect = $database->databaseType();
  }

  /**
   * Runs queries all or none, inside the caller's transaction if there is one.
   *
   * @template T
   *
   * @phpstan-param \Closure(): T $queries
   * @phpstan-return T
   */
  public function atomically(\Closure $queries): mixed {
    // Under REPEATABLE READ, others can change rows after the first read.
    $write = $this->dialect === 'mysql' ? fn (): mixed => $this->snapshot->write($queries) : $queries;
    if ($this->database->inTransaction()) {
      // With no savepoint, whose release would hide the error of a deadlock.
      return $write();
    }
    for ($try = 1;; $try++) {
      try {
        return $this->attempt($write);
      }
      catch (\Exception $e) {
        if ($try === self::TRIES || Conflict::of($e, $this->database) !== Conflict::Deadlock) {
          throw $e;
        }
        usleep(random_int(0, 2000 * $try));
      }
    }
  }

  /**
   * The rows of a query.
   *
   * @phpstan-param array<string, mixed> $arguments
   * @phpstan-return list<\stdClass>
   */
  public function rows(string $sql, array $arguments = []): array {
    return array_values($this->database->query($sql, $arguments)->fetchAll());
  }

  /**
   * Whole numbers as the list of an IN. For none it has 0, which is no id.
   *
   * @phpstan-param array<int|string> $numbers
   */
  public function numbers(array $numbers): string {
    return implode(', ', array_map(intval(...), $numbers) ?: [0]);
  }

  /**
   * Inserts rows of numbers and quoted text of our own.
   *
   * @param string $table
   *   The table.
   * @param string[] $key
   *   The columns of its primary key, which come first in a row.
   * @param string[] $others
   *   The other columns. A row that exists gets these values, and is locked
   *   even if there are none.
   * @param string[] $rows
   *   Each row's values, with commas between them.
   */
  public function upsert(string $table, array $key, array $others, array $rows): void {
    $isMysql = $this->dialect === 'mysql';
    $changes = array_map(fn (string $column): string => "$column = " . ($isMysql ? "VALUES($column)" : "EXCLUDED.$column"), $others ?: $key);
    $conflict = $isMysql ? 'ON DUPLICATE KEY UPDATE' : 'ON CONFLICT (' . implode(', ', $key) . ') DO UPDATE SET';
    if ($rows) {
      $this->database->query('INSERT ' . self::into($table, [...$key, ...$others], $rows) . " $conflict " . implode(', ', $changes));
    }
  }

  /**
   * The same, and faster, but leaves a row that exists. Says how many were new.
   *
   * @phpstan-param list<string> $columns
   * @phpstan-param non-empty-list<string> $rows
   */
  public function insertMissing(string $table, array $columns, array $rows): int {
    $into = self::into($table, $columns, $rows);
    $statement = $this->database->prepareStatement($this->dialect === 'mysql' ? "INSERT IGNORE $into" : "INSERT $into ON CONFLICT DO NOTHING", [], TRUE);
    try {
      $statement->execute();
    }
    catch (\Exception $e) {
      $this->database->exceptionHandler()->handleExecutionException($e, $statement);
    }
    return (int) $statement->rowCount();
  }

  /**
   * Ends a query whose rows nobody may change until the commit.
   */
  public function forShare(): string {
    return ['mysql' => 'LOCK IN SHARE MODE', 'pgsql' => 'FOR SHARE'][$this->dialect] ?? '';
  }

  /**
   * Ends a query whose rows nobody may even lock until then.
   */
  public function forUpdate(): string {
    return $this->dialect === 'sqlite' ? '' : 'FOR UPDATE';
  }

  /**
   * The same, and leaves out rows that are locked, where the server can.
   */
  public function forUpdateUnlessLocked(): string {
    return [
      'mysql' => 'FOR UPDATE /*!80001 SKIP LOCKED */ /*M!100600 SKIP LOCKED */',
      'pgsql' => 'FOR UPDATE SKIP LOCKED',
    ][$this->dialect] ?? '';
  }

  /**
   * Follows a table whose other rows a query must neither walk nor lock.
   */
  public function byPrimaryKey(): string {
    return $this->dialect === 'mysql' ? 'FORCE INDEX (PRIMARY)' : '';
  }

  /**
   * Starts a DELETE of that kind. MySQL would walk a small table.
   */
  public function deleteByPrimaryKey(string $table): string {
    return $this->dialect === 'mysql' ? "DELETE t FROM {{$table}} t FORCE INDEX (PRIMARY)" : "DELETE FROM {{$table}}";
  }

  /**
   * Runs queries in a transaction of our own.
   */
  private function attempt(\Closure $queries): mixed {
    return Transactions::run($this->database, function () use ($queries): mixed {
      if ($this->dialect === 'sqlite') {
        // Its only lock, for which a transaction waits only before it has read.
        $this->database->query('DELETE FROM {drucron_key} WHERE 0 = 1');
      }
      return $queries();
    });
  }

  /**
   * The middle of an INSERT.
   *
   * @phpstan-param array<string> $columns
   * @phpstan-param array<string> $rows
   */
  private static function into(string $table, array $columns, array $rows): string {
    return "INTO {{$table}} (" . implode(', ', $columns) . ') VALUES (' . implode('), (', $rows) . ')';
  }

}
