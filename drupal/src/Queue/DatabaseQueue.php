<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drucron\Runner;
use Drupal\Core\Database\Connection;
use Drupal\Core\Database\DatabaseException;
use Drupal\Core\Queue\DatabaseQueue as CoreDatabaseQueue;
use Drupal\Core\Queue\QueueInterface;
use Drupal\drucron\Event\DiscardingEvent;
use Drupal\drucron\Event\Events;
use Drupal\drucron\Job\Job;

/**
 * Core's queue, which first settles any batch that this process has of it.
 *
 * So a worker that uses its own queue sees what core would show it. The short
 * name is core's because Queue UI picks its inspector by that.
 */
final class DatabaseQueue extends CoreDatabaseQueue {

  /**
   * The seconds for which core keeps the items of an abandoned batch.
   */
  private const BATCH_LIFETIME = 10 * 86400;

  /**
   * The queues that this process may have worked in batches, by name.
   *
   * @var array<string, \Drupal\drucron\Queue\StaleSnapshot>
   */
  private static array $batched = [];

  /**
   * When a collection of garbage was last prepared for.
   */
  private static ?float $preparedAt = NULL;

  /**
   * The ids that overdueBatches() gave then.
   *
   * @var list<string>
   */
  private static array $overdue = [];

  /**
   * During System's hook, the connections whose garbage it has collected.
   *
   * @var list<\Drupal\Core\Database\Connection>|null
   */
  private static ?array $collected = NULL;

  /**
   * Says which job runs. System's hook needs one collection for all queues.
   */
  public static function noteJob(?string $job): void {
    self::$collected = $job === 'system_cron' ? [] : NULL;
  }

  /**
   * What collects a queue's garbage. Core's collection would free held items.
   */
  public static function collectorOf(QueueInterface $queue, string $name): QueueInterface {
    $isCores = $queue instanceof CoreDatabaseQueue && $queue::TABLE_NAME === self::TABLE_NAME
      && (new \ReflectionMethod($queue, 'garbageCollection'))->class === CoreDatabaseQueue::class;
    return $isCores ? new self($name, $queue->connection) : $queue;
  }

  /**
   * Whether the items are on the given connection.
   */
  public function isOn(Connection $connection): bool {
    return $this->connection === $connection;
  }

  /**
   * Says that the extension's own connection is going to change these rows.
   */
  public function expectBatches(StaleSnapshot $snapshot): void {
    self::$batched[$this->name] = $snapshot;
  }

  /**
   * {@inheritdoc}
   *
   * @phpstan-param mixed $data
   */
  protected function doCreateItem($data) {
    Repeats::noteCreated((string) $this->name, $data);
    if (HeldItems::$expire === 0) {
      $id = parent::doCreateItem($data);
      Wake::supervisor($this->connection, Job::QUEUE_PREFIX . $this->name);
      return $id;
    }
    return $this->connection->insert('queue')->fields([
      'name' => $this->name,
      'data' => serialize($data),
      // phpcs:ignore DrupalPractice.Objects.GlobalDrupal
      'created' => \Drupal::time()->getCurrentTime(),
      'expire' => HeldItems::$expire,
    ])->execute();
  }

  /**
   * {@inheritdoc}
   */
  public function numberOfItems(): int {
    $deleted = self::settle((string) $this->name);
    $count = parent::numberOfItems();
    if ($deleted && $this->snapshot() !== NULL) {
      $count -= (int) $this->connection->query('SELECT COUNT(*) FROM {queue} WHERE [item_id] IN (:ids[])', [':ids[]' => $deleted])->fetchField();
    }
    return $count;
  }

  /**
   * {@inheritdoc}
   */
  public function claimItem($lease_time = 30) {
    return $this->write(fn () => $this->snapshot()?->claim((string) $this->name, (int) $lease_time) ?? (parent::claimItem($lease_time) ?: $this->claimHeld((int) $lease_time)));
  }

  /**
   * {@inheritdoc}
   */
  public function releaseItem($item): bool {
    return $this->write(fn () => parent::releaseItem($item));
  }

  /**
   * {@inheritdoc}
   */
  public function delayItem($item, int $delay): bool {
    return $this->write(fn () => parent::delayItem($item, $delay));
  }

  /**
   * {@inheritdoc}
   */
  public function deleteItem($item): void {
    $this->write(fn () => parent::deleteItem($item));
  }

  /**
   * {@inheritdoc}
   */
  public function deleteQueue(): void {
    // phpcs:ignore DrupalPractice.Objects.GlobalDrupal
    \Drupal::service(Events::class)->dispatch(new DiscardingEvent((string) $this->name, NULL));
    $this->write(parent::deleteQueue(...));
  }

  /**
   * {@inheritdoc}
   */
  public function garbageCollection(): void {
    // It goes over the whole table.
    if (in_array($this->connection, self::$collected ?? [], TRUE)) {
      return;
    }
    self::$collected = self::$collected === NULL ? NULL : [...self::$collected, $this->connection];
    foreach (array_keys(self::$batched) as $name) {
      self::settle((string) $name);
    }
    // Under core's loop, System's hook still collects once for every queue.
    if (hrtime(TRUE) - (self::$preparedAt ?? -INF) > 2e9) {
      self::$overdue = $this->overdueBatches();
      HeldItems::free();
      self::$preparedAt = hrtime(TRUE);
    }
    $this->write($this->collect(...));
  }

  /**
   * Claims an item that the running hook has queued, and so holds.
   */
  private function claimHeld(int $lease): \stdClass|false {
    if (HeldItems::$expire === 0 || !$this->connection->schema()->tableExists('queue')) {
      return FALSE;
    }
    $sql = 'SELECT [data], [created], [item_id] FROM {queue} WHERE [name] = :name AND [expire] = :held ORDER BY [created], [item_id]';
    $item = $this->connection->queryRange($sql, 0, 1, [':name' => $this->name, ':held' => HeldItems::$expire])->fetchObject();
    if ($item) {
      parent::delayItem($item, $lease);
      // phpcs:ignore DrupalPractice.FunctionCalls.InsecureUnserialize
      $item->data = unserialize($item->data);
    }
    return $item;
  }

  /**
   * Changes rows, once no batch is in the way.
   *
   * @template T
   *
   * @phpstan-param \Closure(): T $queries
   * @phpstan-return T
   */
  private function write(\Closure $queries): mixed {
    self::settle((string) $this->name);
    $snapshot = $this->snapshot();
    return $snapshot === NULL ? $queries() : $snapshot->write($queries);
  }

  /**
   * The open transaction's snapshot, if batches may have overtaken it.
   */
  private function snapshot(): ?StaleSnapshot {
    $snapshot = self::$batched[$this->name] ?? NULL;
    return $snapshot?->affects($this->connection) ? $snapshot : NULL;
  }

  /**
   * The items of processes whose leases have run out, as during a backup.
   *
   * Their heartbeats renew them, or a rescuer frees them.
   *
   * @phpstan-return list<string>
   */
  private function overdueBatches(): array {
    try {
      $sql = 'SELECT [batch] FROM {drucron_owner} WHERE [batch] IS NOT NULL AND [lease] < :now AND [beat] > :recent';
      $arguments = [':now' => self::requestTime(), ':recent' => (time() - 900) * 1000];
      $batches = $this->connection->databaseType() === 'mysql' ? $this->connection->query($sql, $arguments)->fetchCol() : [];
      return $batches ? explode(',', implode(',', $batches)) : [];
    }
    catch (DatabaseException) {
      // No table, no owners. Any other error, the collection meets too.
      return [];
    }
  }

  /**
   * Does what core's collection does, but leaves those and the held items.
   */
  private function collect(): void {
    try {
      $this->connection->delete('queue')->condition('name', 'drupal_batch:%', 'LIKE')->condition('created', self::requestTime() - self::BATCH_LIFETIME, '<')->execute();
      $past = [1, self::requestTime() - 1];
      $expired = $this->connection->update('queue')->fields(['expire' => 0])->condition('expire', $past, 'BETWEEN');
      (self::$overdue ? $expired->condition('item_id', self::$overdue, 'NOT IN') : $expired)->execute();
    }
    catch (\Exception $e) {
      $this->catchException($e);
    }
  }

  /**
   * The time by which core's collection goes.
   */
  private static function requestTime(): int {
    // phpcs:ignore DrupalPractice.Objects.GlobalDrupal
    return \Drupal::time()->getRequestTime();
  }

  /**
   * Commits finished items, and gives back those that have not started.
   *
   * @return list<int>
   *   The ids of the batch's deleted items.
   */
  private static function settle(string $name): array {
    return isset(self::$batched[$name]) ? Runner::settle($name) : [];
  }

}
