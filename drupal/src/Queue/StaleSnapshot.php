<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\drucron\Database\NativeConnection;

/**
 * Lets a transaction on Drupal's connection use a queue that has batches.
 *
 * Under REPEATABLE READ, it does not see what the extension's connection has
 * done since its first read: items that were given back still look leased.
 */
final class StaleSnapshot {

  /**
   * More than a batch holds.
   */
  private const LOOK_AHEAD = 2000;

  /**
   * Whether the server refuses to write a row that is newer than the snapshot.
   */
  private ?bool $strict = NULL;

  public function __construct(
    private readonly Connection $database,
    private readonly NativeConnection $native,
    private readonly TimeInterface $time,
  ) {}

  /**
   * Whether the connection is in a transaction beside the extension's.
   */
  public function affects(Connection $connection): bool {
    return $connection === $this->database && $connection->inTransaction() && $this->native->problem() === NULL;
  }

  /**
   * Runs queries on rows that the extension may have changed.
   *
   * @template T
   *
   * @phpstan-param \Closure(): T $queries
   * @phpstan-return T
   */
  public function write(\Closure $queries): mixed {
    // MariaDB would roll back the whole transaction, by default from 11.6.
    $this->strict ??= $this->database->query("SHOW SESSION VARIABLES LIKE 'innodb_snapshot_isolation'")->fetchField(1) === 'ON';
    if (!$this->strict) {
      return $queries();
    }
    $this->database->query('SET SESSION innodb_snapshot_isolation = OFF');
    try {
      return $queries();
    }
    finally {
      $this->database->query('SET SESSION innodb_snapshot_isolation = ON');
    }
  }

  /**
   * Claims the next item, or gives NULL to leave the claim to core.
   */
  public function claim(string $queue, int $lease): ?object {
    // A locking read would show them too, but would block the heartbeat.
    $free = $this->database->schema()->tableExists('queue') ? $this->native->get()?->select(
      'SELECT item_id FROM {queue} WHERE name = ? AND expire = 0 ORDER BY created, item_id LIMIT ' . self::LOOK_AHEAD,
      [$queue],
    ) : NULL;
    $candidates = $free ? $this->database->query(
      'SELECT [item_id] FROM {queue} WHERE [name] = :name AND ([expire] = 0 OR [item_id] IN (:free[])) ORDER BY [created], [item_id] LIMIT ' . self::LOOK_AHEAD,
      [':name' => $queue, ':free[]' => array_column($free, 0)],
    )->fetchCol() : [];

    foreach ($candidates as $id) {
      $claim = $this->database->update('queue')->fields(['expire' => $this->time->getCurrentTime() + $lease]);
      if ($claim->condition('item_id', $id)->condition('expire', 0)->execute()) {
        $row = (array) $this->database->query('SELECT [data], [created], [item_id] FROM {queue} WHERE [item_id] = :id', [':id' => $id])->fetchAssoc();
        // phpcs:ignore DrupalPractice.FunctionCalls.InsecureUnserialize
        return (object) (['data' => unserialize($row['data'])] + $row);
      }
    }
    return NULL;
  }

}
