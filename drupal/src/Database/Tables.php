<?php

declare(strict_types=1);

namespace Drupal\drucron\Database;

use Drupal\Core\Database\Connection;
use Drupal\Core\Database\DatabaseException;
use Drupal\Core\Database\DatabaseExceptionWrapper;
use Drupal\Core\Lock\DatabaseLockBackend;
use Drupal\drucron\Availability;

/**
 * The tables that a run needs. Like core's, a missing one is made on demand.
 */
final class Tables {

  public function __construct(private readonly Connection $database, private readonly Availability $availability) {}

  /**
   * Makes the tables that are missing, and says whether there were any.
   */
  public function createMissing(): bool {
    $schema = $this->database->schema();
    require_once dirname(__DIR__, 2) . '/drucron.install';
    $tables = drucron_schema() + ['semaphore' => (new DatabaseLockBackend($this->database))->schemaDefinition()];
    $missing = array_filter($tables, fn (string $name): bool => !$schema->tableExists($name), ARRAY_FILTER_USE_KEY);
    // Asked after that, as an uninstall says so before it drops them.
    if ($missing && $this->availability->isUninstalled()) {
      return FALSE;
    }
    foreach ($missing as $name => $definition) {
      try {
        $schema->createTable($name, $definition);
      }
      catch (DatabaseException $e) {
        // Another process may have been quicker.
        if (!$schema->tableExists($name)) {
          throw $e;
        }
      }
    }
    return $missing !== [];
  }

  /**
   * Runs queries, and again if they failed for want of a table.
   *
   * @template T
   *
   * @phpstan-param \Closure(): T $queries
   * @phpstan-return T
   */
  public function using(\Closure $queries): mixed {
    try {
      return $queries();
    }
    catch (DatabaseException $e) {
      return $this->createMissing() ? $queries() : throw ($this->availability->isOutdated() ? new DatabaseExceptionWrapper(Availability::OUTDATED, 0, $e) : $e);
    }
  }

  /**
   * The rows of a query, for which a missing table is made.
   *
   * @phpstan-param array<string, mixed> $arguments
   * @phpstan-return list<\stdClass>
   */
  public function rows(string $sql, array $arguments = []): array {
    return array_values($this->using(fn () => $this->database->query($sql, $arguments)->fetchAll()));
  }

  /**
   * The rows of drucron_owner, the oldest first, with the database's clock.
   *
   * @phpstan-return list<\stdClass>
   */
  public function owners(): array {
    return $this->rows("SELECT [o].*, {$this->clock()} AS [clock] FROM {drucron_owner} [o] WHERE [pid] > 0 ORDER BY [started], [id]");
  }

  /**
   * Whether the process of one of those rows has lost its session.
   */
  public function isCutOff(\stdClass $owner): bool {
    // One that has just ended well has no session either, and now no row.
    return $owner->lock_id !== NULL && Sessions::isGone($this->database, $owner->lock_id)
      && $this->rows('SELECT 1 FROM {drucron_owner} WHERE [id] = :id', [':id' => $owner->id]);
  }

  /**
   * SQL for the server's clock in Unix milliseconds, as the extension has it.
   */
  public function clock(): string {
    return match ($this->database->databaseType()) {
      'mysql' => "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(6)) DIV 1000)",
      'pgsql' => 'CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)',
      default => (string) (int) (microtime(TRUE) * 1000),
    };
  }

}
