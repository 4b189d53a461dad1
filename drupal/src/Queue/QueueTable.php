<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Database\Connection;
use Drupal\Core\Database\DatabaseException;
use Drupal\Core\Database\Query\SelectInterface;
use Drupal\Core\Queue\DatabaseQueue as CoreDatabaseQueue;
use Drupal\Core\Queue\QueueInterface;

/**
 * The table behind core's database queue or a subclass. Reads take no lock.
 */
final class QueueTable {

  public function __construct(
    public readonly Connection $connection,
    public readonly string $name = 'queue',
    // The least expire value of an item that is set aside.
    public readonly int $asideFrom = Expire::ASIDE - Expire::ASIDE_SLACK,
    // Those by which it refuses an item that it has.
    public readonly array $uniqueColumns = [],
    // Whether a subclass has replaced claimItem().
    public readonly bool $hasOwnClaim = FALSE,
  ) {}

  /**
   * The table of a queue, or NULL if it is on another kind of backend.
   */
  public static function of(QueueInterface $queue): ?self {
    return $queue instanceof CoreDatabaseQueue ? new self(
      (new \ReflectionProperty(CoreDatabaseQueue::class, 'connection'))->getValue($queue),
      $queue::TABLE_NAME,
      ($queue instanceof DatabaseQueue ? Expire::ASIDE : Expire::ASIDE_32_BIT) - Expire::ASIDE_SLACK,
      $queue instanceof DatabaseQueue ? [] : self::uniqueColumns($queue->schemaDefinition()),
      !$queue instanceof DatabaseQueue && (new \ReflectionMethod($queue, 'claimItem'))->class !== CoreDatabaseQueue::class,
    ) : NULL;
  }

  /**
   * The text columns that a subclass has added to a unique key.
   *
   * @phpstan-param array<string, mixed> $schema
   * @phpstan-return list<string>
   */
  private static function uniqueColumns(array $schema): array {
    $texts = array_filter($schema['fields'], fn (array $field): bool => str_contains($field['type'] ?? '', 'char') && ($field['length'] ?? 0) >= 16);
    $keyed = array_filter(array_merge(...array_values($schema['unique keys'] ?? [])), is_string(...));
    return array_values(array_diff(array_intersect(array_keys($texts), $keyed), ['name']));
  }

  /**
   * The condition that an item's payload has some bytes, in any case.
   */
  public function payloadHas(string $bytes): string {
    // Not as a bound value, which some databases would end at a NUL.
    $hex = bin2hex($bytes);
    return match ($this->connection->databaseType()) {
      // Any bytes are valid as latin1.
      'mysql' => "LOCATE(CONVERT(X'$hex' USING latin1), CONVERT([data] USING latin1)) > 0",
      'pgsql' => "STRPOS(LOWER(ENCODE([data], 'escape')), LOWER(ENCODE(DECODE('$hex', 'hex'), 'escape'))) > 0",
      default => "INSTR(CAST(LOWER([data]) AS BLOB), CAST(LOWER(X'$hex') AS BLOB)) > 0",
    };
  }

  /**
   * Text that is the same for objects that count the same.
   */
  public function id(): string {
    return spl_object_id($this->connection) . " $this->name $this->asideFrom";
  }

  /**
   * A queue's name as the table compares it.
   */
  public function key(string $name): string {
    return $this->connection->databaseType() === 'mysql' ? strtolower(rtrim($name, ' ')) : $name;
  }

  /**
   * A query on the table.
   */
  public function select(): SelectInterface {
    return $this->connection->select($this->name, 'q');
  }

  /**
   * Runs a query. Core makes the table with the first item.
   *
   * @phpstan-param array<string, string> $expressions
   * @phpstan-return list<\stdClass>
   */
  public function rows(SelectInterface $query, array $expressions = []): array {
    foreach ($expressions as $alias => $expression) {
      $query->addExpression($expression, $alias);
    }
    try {
      return array_values($query->execute()->fetchAll());
    }
    catch (DatabaseException $e) {
      return $this->connection->schema()->tableExists($this->name) ? throw $e : [];
    }
  }

}
