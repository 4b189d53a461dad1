<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue;

use Drupal\Component\Datetime\DateTimePlus;
use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Queue\DatabaseQueue as CoreDatabaseQueue;
use Drupal\Core\Queue\QueueFactory;
use Drupal\Core\Queue\QueueInterface;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\DatabaseQueue;
use Drupal\drucron\Queue\Delays;
use Drupal\drucron\Queue\HeldItems;
use Drupal\drucron\Queue\HoldingRedisQueue;
use Drupal\drucron\Queue\QueueTable;
use Drupal\drucron\Queue\Wake;
use Drupal\drucron_enqueue\Storage\Chunk;
use Drupal\drucron_enqueue\Storage\Keys;
use Drupal\drucron_enqueue\Storage\Members;
use Drupal\drucron_enqueue\Storage\QueueRows;
use Drupal\drucron_enqueue\Storage\SetAsideItems;
use Drupal\drucron_enqueue\Storage\SharedItems;
use Drupal\drucron_enqueue\Storage\Sql;

/**
 * Queues items: in bulk, with a delay, once for each key, or in a group.
 *
 * All of it commits or rolls back with the caller's transaction.
 */
final class Enqueuer {

  public function __construct(
    private readonly QueueFactory $queues,
    private readonly TimeInterface $time,
    private readonly Sql $sql,
    private readonly QueueRows $rows,
    private readonly Keys $keys,
    private readonly Members $members,
    private readonly SharedItems $shared,
    private readonly SetAsideItems $setAside,
    private readonly Groups $groups,
    private readonly Delays $delays,
  ) {}

  /**
   * Queues one item.
   *
   * @param string $queue
   *   The queue's name, which is its worker's plugin id.
   * @param mixed $payload
   *   What the worker gets.
   * @param int|float|string|\DateTimeInterface|\Drupal\Component\Datetime\DateTimePlus $delay
   *   Seconds, a duration such as "1h 30m", or a date.
   * @param int|string|null $key
   *   Nothing is queued while an item of this queue with this key is waiting.
   * @param \Drupal\drucron_enqueue\Group|int|null $group
   *   The group that the item joins, or its id.
   *
   * @return bool
   *   FALSE if the key was taken, or the group has been cancelled.
   *
   * @throws \Drupal\drucron\InvalidValueException
   *   If an argument cannot be understood.
   * @throws \Drupal\drucron_enqueue\RefusedException
   *   If the queue's backend, the database or the group cannot take the item.
   */
  public function add(string $queue, mixed $payload, int|float|string|\DateTimeInterface|DateTimePlus $delay = 0, int|string|null $key = NULL, Group|int|null $group = NULL): bool {
    return $this->addAll($queue, [$payload], $delay, $key, $group) > 0;
  }

  /**
   * Queues an item for each value of an iterable, and says how many it queued.
   *
   * The options are those of add(), but $key can also be a closure that gives
   * each payload its key. If the iterable throws, its items so far are queued.
   *
   * @phpstan-param iterable<mixed> $payloads
   * @phpstan-param (\Closure(mixed): mixed)|int|string|null $key
   */
  public function addAll(string $queue, iterable $payloads, int|float|string|\DateTimeInterface|DateTimePlus $delay = 0, \Closure|int|string|null $key = NULL, Group|int|null $group = NULL): int {
    if (!preg_match('/^[!-~]([ -~]{0,253}[!-~])?$/D', $queue)) {
      throw new InvalidValueException("A queue's name must be 1 to 255 ASCII characters, with no space at either end.");
    }
    $expire = Delay::expire($delay, (float) $this->time->getCurrentMicroTime());
    $group = $group instanceof Group ? $group->id : $group;
    $backend = $this->queues->get($queue);
    $isOnConnection = QueueTable::of($backend)?->connection === $this->sql->database;
    // A subclass may have another table, or do more for each item.
    if (!$isOnConnection || !in_array($backend::class, [CoreDatabaseQueue::class, DatabaseQueue::class], TRUE)) {
      $needs = match (TRUE) {
        $expire !== 0 => 'delay a new item',
        $key !== NULL => 'keep keys',
        $group !== NULL => 'keep groups',
        !$isOnConnection && $this->sql->database->inTransaction() => 'roll back with the open transaction',
        default => NULL,
      };
      return $needs === NULL ? self::createEach($backend, $payloads) : throw new RefusedException(
        "The queue $queue is a " . HoldingRedisQueue::unwrap($backend)::class . ", which cannot $needs. Nothing was queued. To move it to core's table, set \$settings['queue_service_$queue'] to 'queue.database'.",
      );
    }

    $this->rows->ensureTable();
    $queued = 0;
    foreach ($this->rows->portions($queue, $this->serialize($queue, $payloads, $key)) as $portion) {
      $chunk = new Chunk($queue, $portion, (int) $this->time->getCurrentTime(), $expire ?: HeldItems::$expire, $group ?? SharedItems::NO_GROUP);
      $hasNewKeys = $key !== NULL && count($portion) > 1 && !$this->sql->database->inTransaction() && $this->keys->areNew($chunk);
      $added = $hasNewKeys ? $this->writeWithNewKeys($chunk, $group) : $this->write($chunk, $key !== NULL, $group);
      if ($added === NULL) {
        break;
      }
      $queued += $added;
      if ($added > 0) {
        $this->makeKnown($queue, $expire);
      }
    }
    return $queued;
  }

  /**
   * Starts a group. Its GroupFinishedEvent will have the context.
   */
  public function group(string|\Stringable $label, mixed $context = []): Group {
    return new Group($this->groups->start((string) $label, $context), $this->groups);
  }

  /**
   * The group with an id, or NULL if there is none, or it has been pruned.
   */
  public function findGroup(int $id): ?Group {
    return $this->groups->find($id) === NULL ? NULL : new Group($id, $this->groups);
  }

  /**
   * Writes a chunk, and says how many items were new; NULL once cancelled.
   */
  private function write(Chunk $chunk, bool $hasKeys, ?int $group): ?int {
    if (!$hasKeys && $group === NULL) {
      $this->rows->insert($chunk);
      return count($chunk->payloads);
    }
    $isInTransaction = $this->sql->database->inTransaction();
    return $this->sql->atomically(function () use ($chunk, $hasKeys, $group, $isInTransaction): ?int {
      if ($group !== NULL && !$this->groups->admits($group)) {
        return NULL;
      }
      [$twins, $setAside] = $hasKeys ? $this->keys->take($chunk, $isInTransaction) : [[], []];
      $ids = $this->rows->insertAndIdentify($chunk->without($twins));
      if ($hasKeys) {
        $this->keys->assign($chunk, $ids);
        $this->shared->join($chunk->group, $twins);
        $this->setAside->replace($chunk, $ids, $setAside);
      }
      if ($group !== NULL) {
        $this->members->add($chunk, $ids, $twins);
      }
      return count($ids);
    });
  }

  /**
   * The same for keys that look new, which need not be locked beforehand.
   */
  private function writeWithNewKeys(Chunk $chunk, ?int $group): ?int {
    $lost = $this->sql->atomically(function () use ($chunk, $group): ?array {
      if ($group !== NULL && !$this->groups->admits($group)) {
        return NULL;
      }
      $ids = $this->rows->insertAndIdentify($chunk);
      $lost = $this->keys->assignNew($chunk, $ids);
      $this->rows->delete($lost);
      if ($group !== NULL && count($lost) < count($ids)) {
        $this->members->add($chunk->without($lost), $ids, []);
      }
      return $lost;
    });
    // Not in that transaction: its shared locks on them could cause a deadlock.
    return $lost === NULL ? NULL : count($chunk->payloads) - count($lost) + ($lost ? (int) $this->write($chunk->only($lost), TRUE, $group) : 0);
  }

  /**
   * Tells the supervisor of ready items, and operators' tools of delayed ones.
   *
   * Those would take a delay for a lease, and so not discard or hurry the item.
   */
  private function makeKnown(string $queue, int $expire): void {
    $database = $this->sql->database;
    $note = fn () => $this->delays->note($queue, $expire - $this->time->getCurrentTime());
    match (TRUE) {
      $expire === 0 => Wake::supervisor($database, Job::QUEUE_PREFIX . $queue),
      // Callers share the note's row, and must not wait for each other.
      $database->inTransaction() => $database->transactionManager()->addPostTransactionCallback($note),
      default => $note(),
    };
  }

  /**
   * The payloads as core stores them, each under its key's hash or NULL.
   *
   * @phpstan-param iterable<mixed> $payloads
   * @phpstan-return \Generator<string|null, string>
   */
  private function serialize(string $queue, iterable $payloads, \Closure|int|string|null $key): \Generator {
    foreach ($payloads as $payload) {
      $own = $key instanceof \Closure ? $key($payload) : $key;
      if ($key !== NULL && ((!is_int($own) && !is_string($own)) || $own === '')) {
        throw new InvalidValueException('A key must be a whole number, or text that is not empty. This one is ' . ($own === '' ? 'empty' : get_debug_type($own)) . '.');
      }
      yield ($key === NULL ? NULL : $this->keys->hash($queue, (string) $own)) => serialize($payload);
    }
  }

  /**
   * Queues items through Drupal's API.
   *
   * @phpstan-param iterable<mixed> $payloads
   */
  private static function createEach(QueueInterface $queue, iterable $payloads): int {
    $queue->createQueue();
    $queued = 0;
    foreach ($payloads as $payload) {
      // FALSE is also how a backend says that it has the item already.
      $queued += (int) ($queue->createItem($payload) !== FALSE);
    }
    return $queued;
  }

}
