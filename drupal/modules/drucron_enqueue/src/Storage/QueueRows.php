<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue\Storage;

use Drupal\Core\Database\DatabaseException;
use Drupal\Core\Database\DatabaseExceptionWrapper;
use Drupal\drucron\Queue\DatabaseQueue;
use Drupal\drucron_enqueue\RefusedException;

/**
 * Writes items into core's table, many with one statement.
 */
final class QueueRows {

  /**
   * Joins a group's member m to its item q.
   *
   * A younger row has only inherited the id. An older one was put first.
   */
  public const OF_MEMBER = 'ON q.item_id = m.item_id AND q.created <= m.created';

  /**
   * The payloads of a statement. More would be no faster.
   */
  private const BYTES = 1 << 20;

  /**
   * Room for the rest of a statement, and for the rest of each row in it.
   */
  private const STATEMENT_BYTES = 256;
  private const ROW_BYTES = 48;

  /**
   * Whether the table is known to exist.
   */
  private bool $hasTable = FALSE;

  /**
   * The bytes of the longest statement that the server takes, once known.
   */
  private ?int $packet = NULL;

  public function __construct(private readonly Sql $sql) {}

  /**
   * Makes the table, which core does with the first item.
   */
  public function ensureTable(): void {
    $schema = $this->sql->database->schema();
    try {
      if (!$this->hasTable && !$schema->tableExists('queue')) {
        $schema->createTable('queue', (new DatabaseQueue('', $this->sql->database))->schemaDefinition());
      }
    }
    catch (DatabaseException $e) {
      // Another process may have been quicker.
      if (!$this->sql->database->schema()->tableExists('queue')) {
        throw $e;
      }
    }
    $this->hasTable = TRUE;
  }

  /**
   * Cuts serialized payloads into portions that each fit in one statement.
   *
   * If their source throws, what it gave until then still comes first.
   *
   * @phpstan-param iterable<string|null, string> $payloads
   *   Under their keys' hashes, of which a portion keeps the first; or NULL.
   *
   * @phpstan-return \Generator<array<int|string, string>>
   */
  public function portions(string $queue, iterable $payloads): \Generator {
    // SQLite before 3.32 binds at most 999 values. MariaDB makes a table of a
    // list of 1,000, and may then walk and lock other rows than those listed.
    $mostRows = $this->sql->dialect === 'sqlite' ? 250 : 990;
    $perRow = strlen($queue) + self::ROW_BYTES;
    // Escaping can double a payload.
    $room = min(self::BYTES, ($this->packet() - self::STATEMENT_BYTES) >> 1);
    $portion = [];
    $bytes = 0;
    try {
      foreach ($payloads as $hash => $payload) {
        $size = strlen($payload) + $perRow;
        if ($size > $room) {
          $this->refuseIfTooLarge($queue, $payload);
        }
        if ($portion && ($bytes + $size > $room || count($portion) === $mostRows)) {
          yield $portion;
          [$portion, $bytes] = [[], 0];
        }
        $portion[$hash ?? count($portion)] ??= $payload;
        $bytes += $size;
      }
    }
    catch (\Throwable $error) {
      // Thrown below.
    }
    if ($portion) {
      yield $portion;
    }
    if (isset($error)) {
      throw $error;
    }
  }

  /**
   * Inserts items.
   */
  public function insert(Chunk $chunk): void {
    $this->execute($chunk, '');
  }

  /**
   * The same, inside a transaction, and gives the id under each payload's key.
   *
   * @phpstan-return array<int|string, int>
   */
  public function insertAndIdentify(Chunk $chunk): array {
    if (!$chunk->payloads) {
      return [];
    }
    $ids = $this->execute($chunk, $this->sql->dialect === 'pgsql' ? 'RETURNING item_id' : '');
    $reported = $ids ? 0 : (int) $this->sql->database->lastInsertId();
    return array_combine(array_keys($chunk->payloads), match (TRUE) {
      $this->sql->dialect === 'pgsql' => $ids,
      $this->sql->dialect === 'sqlite', count($chunk->payloads) === 1 => range($reported - count($chunk->payloads) + 1, $reported),
      default => $this->readBack($chunk, $reported),
    });
  }

  /**
   * Deletes items that the open transaction has inserted or locked.
   *
   * @phpstan-param array<int|string> $ids
   */
  public function delete(array $ids): void {
    if ($ids) {
      $this->sql->database->query($this->sql->deleteByPrimaryKey('queue') . " WHERE item_id IN ({$this->sql->numbers($ids)})");
    }
  }

  /**
   * Runs the INSERT, and gives the ids that its last clause returns.
   *
   * @phpstan-return list<int>
   */
  private function execute(Chunk $chunk, string $returning): array {
    $isPgsql = $this->sql->dialect === 'pgsql';
    $values = [];
    foreach ($chunk->payloads as $payload) {
      $values[] = $chunk->queue;
      $values[] = $isPgsql ? base64_encode($payload) : $payload;
    }
    $row = '(?, ' . ($isPgsql ? "decode(?, 'base64')" : '?') . ", $chunk->created, $chunk->expire)";
    $rows = str_repeat("$row, ", count($chunk->payloads) - 1) . $row;
    try {
      // Not query(), whose errors would carry the payloads into the log.
      $statement = $this->sql->database->prepareStatement("INSERT INTO {queue} (name, data, created, expire) VALUES $rows $returning", []);
      $statement->execute($values);
    }
    catch (\PDOException | \mysqli_sql_exception $e) {
      throw new DatabaseExceptionWrapper("Items cannot be added to the queue $chunk->queue: " . strtok($e->getMessage(), "\n"), 0, $e);
    }
    return $returning === '' ? [] : array_map(intval(...), array_values($statement->fetchCol()));
  }

  /**
   * The ids of new rows on MySQL, which tells only the first.
   *
   * The others rise, but can have gaps with other connections' rows in them.
   *
   * @phpstan-return list<int>
   */
  private function readBack(Chunk $chunk, int $first): array {
    $wanted = array_map(crc32(...), array_values($chunk->payloads));
    $ids = [];
    $sql = "SELECT item_id, CRC32(data) FROM {queue} FORCE INDEX (PRIMARY) WHERE item_id >= $first AND name = :name AND created = $chunk->created AND expire = $chunk->expire ORDER BY item_id";
    foreach ($this->sql->database->query($sql, [':name' => $chunk->queue])->fetchAllKeyed() as $id => $checksum) {
      if ((int) $checksum === ($wanted[count($ids)] ?? NULL)) {
        $ids[] = $id;
      }
    }
    return $ids;
  }

  /**
   * The bytes of the longest statement.
   */
  private function packet(): int {
    // The other two take a gigabyte, of which encoding needs a part.
    return $this->packet ??= $this->sql->dialect === 'mysql' ? (int) $this->sql->database->query('SELECT @@max_allowed_packet')->fetchField() : 700 << 20;
  }

  /**
   * Throws for a payload at which the server would hang up.
   */
  private function refuseIfTooLarge(string $queue, string $payload): void {
    $escapes = array_sum(array_intersect_key(count_chars($payload, 1), array_flip(array_map(ord(...), str_split("\0\n\r\x1A\\'\"")))));
    $bytes = strlen($payload) + $escapes + 2 * strlen($queue) + self::ROW_BYTES + self::STATEMENT_BYTES;
    if ($bytes > $this->packet()) {
      throw new RefusedException(sprintf('An item for the queue %s takes %s bytes, and the database takes at most %s (max_allowed_packet). Queue a reference to the data instead.', $queue, number_format($bytes), number_format($this->packet())));
    }
  }

}
