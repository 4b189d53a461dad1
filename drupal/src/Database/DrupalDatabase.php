<?php

declare(strict_types=1);

namespace Drupal\drucron\Database;

use Drucron\Database;
use Drucron\DatabaseException;
use Drupal\Core\Database\Connection;
use Drupal\Core\Database\Statement\FetchAs;
use Drupal\Core\Database\StatementInterface;

/**
 * Drupal's connection for the extension, where that has none of its own.
 */
final class DrupalDatabase implements Database {

  public function __construct(
    private readonly Connection $database,
    private readonly Tables $tables,
    private readonly ConnectionKeeper $keeper,
  ) {}

  /**
   * {@inheritdoc}
   */
  public function select(string $sql, array $values = []): array {
    // By number: PostgreSQL gives several computed columns the same name.
    return $this->run($sql, $values, FALSE)->fetchAll(enum_exists(FetchAs::class) ? FetchAs::List : \PDO::FETCH_NUM);
  }

  /**
   * {@inheritdoc}
   */
  public function execute(string $sql, array $values = []): int {
    return $this->run($sql, $values, TRUE)->rowCount();
  }

  /**
   * Runs a statement of the extension's.
   *
   * @phpstan-param list<string> $values
   */
  private function run(string $sql, array $values, bool $counted): StatementInterface {
    $arguments = [];
    $sql = strtr($sql, [
      '{for_update}' => $this->database->databaseType() === 'sqlite' ? '' : 'FOR UPDATE',
      // MySQL 9.6 has no MD5().
      '{data_hash}' => $this->database->databaseType() === 'mysql' ? 'SHA2([data], 256)' : 'MD5([data])',
    ]);
    $sql = (string) preg_replace_callback('/\?|\{now\}/', function (array $token) use ($values, &$arguments): string {
      if ($token[0] !== '?') {
        return $this->tables->clock();
      }
      $name = ':value_' . count($arguments) . '_';
      $arguments[$name] = $values[count($arguments)];
      return $name;
    }, $sql);

    try {
      return $this->keeper->retrying(fn (): StatementInterface => $this->attempt($sql, $arguments, $counted));
    }
    catch (\Exception $e) {
      $state = $e instanceof \mysqli_sql_exception ? $e->getSqlState() : (string) $e->getCode();
      throw new DatabaseException($e->getMessage(), match (TRUE) {
        str_starts_with($state, '23') => DatabaseException::DUPLICATE,
        in_array($state, ['42S02', '42P01'], TRUE), str_contains($e->getMessage(), 'no such table') => DatabaseException::MISSING_TABLE,
        default => 0,
      }, $e);
    }
  }

  /**
   * Runs a statement whose failure must not spoil an open transaction.
   *
   * @phpstan-param array<string, string> $arguments
   */
  private function attempt(string $sql, array $arguments, bool $counted): StatementInterface {
    $execute = function () use ($sql, $arguments, $counted): StatementInterface {
      $statement = $this->database->prepareStatement($sql, [], $counted);
      $statement->execute($arguments);
      return $statement;
    };
    return $this->database->databaseType() === 'pgsql' && $this->database->inTransaction() ? Transactions::run($this->database, $execute) : $execute();
  }

}
