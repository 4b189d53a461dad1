<?php

declare(strict_types=1);

namespace Drupal\drucron_atomic;

use Drucron\Transaction;
use Drupal\Core\Database\Connection;
use Drupal\Core\Queue\QueueFactory;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Database\DrupalDatabase;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\AtomicQueuesInterface;
use Drupal\drucron\Queue\HoldingRedisQueue;
use Drupal\drucron\Queue\QueueTable;
use Drupal\drucron\Queue\StaleSnapshot;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Says which queues can be atomic, and gives those their transaction.
 */
final class AtomicQueues implements AtomicQueuesInterface {

  /**
   * What engineProblem() has said, by table.
   *
   * @var array<string, string>
   */
  private array $engineProblems = [];

  public function __construct(
    private readonly ContainerInterface $services,
    private readonly QueueFactory $queues,
    private readonly Connection $database,
  ) {}

  /**
   * {@inheritdoc}
   */
  public function check(string $name): void {
    try {
      $queue = $this->queues->get($name);
    }
    catch (\Throwable $e) {
      throw new InvalidValueException("The queue $name cannot be reached: {$e->getMessage()}", 0, $e);
    }
    $table = QueueTable::of($queue);
    $problem = match (TRUE) {
      $table === NULL => "Its items are not in the site's database: the queue is a " . HoldingRedisQueue::unwrap($queue)::class . '.',
      $table->connection !== $this->database => "Its items are not on the site's default database connection.",
      !$this->database->getClientConnection() instanceof \PDO => 'The database driver does not use PDO, and so cannot tell when a transaction has ended.',
      default => $this->engineProblems[$table->name] ??= $this->engineProblem($table->name),
    };
    if ($problem !== '') {
      throw new InvalidValueException("The queue $name cannot be atomic. $problem");
    }
  }

  /**
   * {@inheritdoc}
   */
  public function transaction(string $name): Transaction {
    $this->check($name);
    $keeper = $this->services->get(ConnectionKeeper::class);
    return new ItemTransaction(
      $name,
      $this->database,
      new DrupalDatabase($this->database, $this->services->get(Tables::class), $keeper),
      $keeper,
      $this->services->get(StaleSnapshot::class),
      $this->services->get(Caches::class),
      $this->services->get(SideEffects::class),
      $this->services->get('logger.channel.cron'),
    );
  }

  /**
   * {@inheritdoc}
   */
  public function endItem(Transaction $transaction): void {
    assert($transaction instanceof ItemTransaction);
    $transaction->runCallbacks();
  }

  /**
   * Why a table of MySQL takes no part in transactions; else empty.
   */
  private function engineProblem(string $table): string {
    if ($this->database->databaseType() !== 'mysql') {
      return '';
    }
    $parts = explode('.', $this->database->getPrefix() . $table);
    $engine = $this->database->query(
      'SELECT [engine] FROM information_schema.tables WHERE [table_schema] = COALESCE(:schema, DATABASE()) AND [table_name] = :table',
      [':table' => array_pop($parts), ':schema' => $parts[0] ?? NULL],
    )->fetchField();
    return in_array(strtolower((string) $engine), ['myisam', 'aria', 'memory'], TRUE) ? "The table $table uses $engine, which has no transactions. Convert it to InnoDB." : '';
  }

}
