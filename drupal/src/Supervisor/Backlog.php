<?php

declare(strict_types=1);

namespace Drupal\drucron\Supervisor;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\Queue\DatabaseQueue;
use Drupal\drucron\Database\ConnectionKeeper;

/**
 * Sees which queues in core's table have items to claim.
 */
final class Backlog {

  /**
   * The rows that a glance looks at, of the free and of the expired items.
   */
  private const WINDOW = 200;

  public function __construct(
    private readonly Connection $database,
    private readonly ConnectionKeeper $keeper,
    private readonly TimeInterface $time,
  ) {}

  /**
   * Counts the newest claimable items of all queues, at a bounded cost.
   *
   * Both halves are ranges of the index on expire, so delayed items cost
   * nothing.
   *
   * @return array{array<string, int>, bool}
   *   The counts by lower-case queue name, since MySQL ignores case; and
   *   whether those are all the claimable items that there are.
   */
  public function glance(): array {
    $window = self::WINDOW;
    $rows = $this->query("SELECT [name], COUNT(*) FROM (
      SELECT [name] FROM (SELECT [name] FROM {queue} WHERE [expire] = 0 ORDER BY [item_id] DESC LIMIT $window) [free]
      UNION ALL
      SELECT [name] FROM (SELECT [name] FROM {queue} WHERE [expire] > 0 AND [expire] < :now ORDER BY [expire] DESC LIMIT $window) [expired]
    ) [claimable] GROUP BY [name]", [':now' => $this->time->getCurrentTime()]);
    $counts = [];
    foreach ($rows as $row) {
      [$name, $count] = array_values((array) $row);
      $counts[strtolower($name)] = (int) $count + ($counts[strtolower($name)] ?? 0);
    }
    return [$counts, array_sum($counts) < $window];
  }

  /**
   * Those of some queues that have a claimable item, however deeply buried.
   *
   * @phpstan-param list<string> $names
   *
   * @phpstan-return list<string>
   */
  public function search(array $names): array {
    $found = [];
    $now = (int) $this->time->getCurrentTime();
    foreach (array_chunk($names, 200) as $chunk) {
      $columns = $arguments = [];
      foreach ($chunk as $index => $name) {
        // The sum keeps the server off the index that all queues share.
        $columns[] = "(SELECT 1 FROM {queue} WHERE [name] = :name_{$index}_ AND [expire] + 0 < $now LIMIT 1) AS [q$index]";
        $arguments[":name_{$index}_"] = $name;
      }
      $row = array_values((array) $this->query('SELECT ' . implode(', ', $columns), $arguments)[0]);
      array_push($found, ...array_intersect_key($chunk, array_filter($row)));
    }
    return $found;
  }

  /**
   * Runs a query, and again after a lost connection or for want of the table.
   *
   * @phpstan-param array<string, int|string> $arguments
   *
   * @phpstan-return array<\stdClass>
   */
  private function query(string $sql, array $arguments): array {
    try {
      return @$this->database->query($sql, $arguments)->fetchAll();
    }
    catch (\Exception) {
      $this->keeper->mend();
      // Core makes it with the first item; until then every look would fail.
      if (!$this->database->schema()->tableExists('queue')) {
        $this->database->schema()->createTable('queue', (new DatabaseQueue('', $this->database))->schemaDefinition());
      }
      return $this->database->query($sql, $arguments)->fetchAll();
    }
  }

}
