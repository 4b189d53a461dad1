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

  public function __construct(private readonly Connection $database, private readonly ?Availability $availability = NULL) {}

  /**
   * The module's own tables. The extension writes the first three.
   *
   * @return array<string, array<string, mixed>>
   *   As hook_schema() returns them.
   */
  public static function schema(): array {
    $text = fn (int $length, string $description, bool $required = TRUE): array => [
      'type' => 'varchar',
      'length' => $length,
      'binary' => TRUE,
      'not null' => $required,
      'description' => $description,
    ];
    $number = fn (string $description, bool $required = TRUE): array => [
      'type' => 'int',
      'size' => 'big',
      'not null' => $required,
      'description' => $description,
    ] + ($required ? ['default' => 0] : []);
    $long = fn (string $description): array => ['type' => 'text', 'size' => 'medium', 'description' => $description];

    // MySQL's older row formats allow no key on a column as long as a job id.
    return array_map(fn (array $table): array => $table + ['mysql_engine' => 'InnoDB ROW_FORMAT=DYNAMIC'], [
      'drucron_owner' => [
        'description' => 'Processes that run jobs. Times are Unix milliseconds by the clock of the database.',
        'fields' => [
          'id' => $text(32, 'Random.'),
          'host' => $text(255, 'Where the process runs.'),
          'pid' => $number('Its id there, or 0 for a row that only keeps an item to give back.'),
          'started' => $number('When the run started.'),
          'beat' => $number('Its last sign of life.'),
          'patience' => $number('The silence after which it is taken for dead.'),
          'heartbeat' => $number('Whether a thread beats for it.'),
          'stopping' => $number('Whether a signal has asked it to stop.'),
          'rescuer' => $text(32, 'The owner that has taken it for dead.', FALSE),
          'run_lock' => $number('1 for the one whole cron run.', FALSE),
          'cron_lock' => $number('Whether it holds the lock named cron.'),
          'lock_until' => $number('When that expires in a replaced lock service, by the clock of its host.'),
          'job' => $text(300, 'The job whose lock it holds.', FALSE),
          'slot' => $number('Which of the slots of that job.', FALSE),
          'job_since' => $number('When it took that lock.'),
          'item' => $text(64, 'The item in flight at the last beat.', FALSE),
          'announced' => $text(64, 'The item in flight, when written down beforehand.', FALSE),
          'fingerprint' => $text(64, 'Of that item.', FALSE),
          'fair' => $number('Whether that item is having a fair try.'),
          'held_until' => $number('The expire value of that item, if a rescuer must give it back.'),
          'since' => $number('When the current hook or item started.'),
          'stack' => $long('Where a slow hook or item was.'),
          'memory' => $number('Bytes in use then.', FALSE),
          'fence' => $number('Counts its transactions on the queue.'),
          'lease' => $number('The expire value of its batch.'),
          'batch' => $long('The ids of the items that it holds.'),
          'newest' => $number('When the newest of them was created.'),
        ],
        'primary key' => ['id'],
        'unique keys' => [
          'run_lock' => ['run_lock'],
          'job_slot' => ['job', 'slot'],
          'job_item' => ['job', 'announced'],
        ],
      ],
      'drucron_failure' => [
        'description' => 'Items that have failed, and jobs that have ended a process.',
        'fields' => [
          'job' => $text(300, 'The job id.'),
          'item' => $text(64, 'The item id, or empty for the job as a whole.'),
          'fingerprint' => ['default' => ''] + $text(64, 'Tells the item from others that have had its id.'),
          'state' => $text(16, 'One of failing, suspect and aside.'),
          'attempts' => $number('Failures, deaths included.'),
          'deaths' => $number('Processes that it has ended.'),
          'error' => $long('The last error.'),
          'failed' => $number('When that was, in Unix milliseconds.'),
          'due' => $number('The Unix time by which the pause after that failure ends.'),
          'witness' => $text(32, 'The owner whose death was counted last.', FALSE),
          'payload' => [
            'type' => 'blob',
            'size' => 'big',
            'description' => 'Of a set-aside item whose backend cannot keep it.',
          ],
        ],
        'primary key' => ['job', 'item'],
        'indexes' => ['item' => ['item']],
      ],
      'drucron_pace' => [
        'description' => 'Where each queue with a rate stands.',
        'fields' => [
          'job' => $text(300, 'The job id.'),
          'slot' => $number('When its next item may start, in Unix microseconds.'),
        ],
        'primary key' => ['job'],
      ],
      'drucron_schedule' => [
        'description' => 'Where each scheduled job stands.',
        'fields' => [
          'job' => $text(300, 'The job id.'),
          'signature' => $text(32, 'A hash of the schedule that the mark belongs to.'),
          'mark' => $number('The Unix time that the last run counts from.'),
        ],
        'primary key' => ['job'],
      ],
      'drucron_backlog' => [
        'description' => 'A week of samples of the queues that were not empty.',
        'fields' => [
          'sampled' => $number('Unix time.'),
          'job' => $text(300, 'The job id, or empty for the sample itself.'),
          'ready' => $number('Items that waited for a worker.'),
        ],
        'primary key' => ['sampled', 'job'],
      ],
      'drucron_history' => [
        'description' => 'Recent runs of each job.',
        'fields' => [
          'id' => ['type' => 'serial', 'size' => 'big', 'not null' => TRUE, 'description' => 'Rises with time.'],
          'job' => $text(300, 'The job id.'),
          'started' => $number('Unix milliseconds.'),
          'microseconds' => $number('Working time.'),
          'outcome' => $text(16, 'One of succeeded, failed, died, suspended and interrupted.'),
          'error' => $long('The last error.'),
          'stack' => $long('Where it was when last found slow.'),
          'memory' => $number('Peak bytes.'),
          'host' => $text(255, 'Where it ran.'),
          'store' => $text(16, 'For a queue, native or portable.', FALSE),
          'succeeded' => $number('Items.'),
          'failed' => $number('Items.'),
          'postponed' => $number('Items delayed or passed over.'),
          'messages' => $long('What it logged, as JSON.'),
        ],
        'primary key' => ['id'],
        // Unique, because Drupal cuts a plain index on long text to a prefix,
        // which cannot answer a query by itself.
        'unique keys' => ['job_started' => ['job', 'started', 'id']],
      ],
    ]);
  }

  /**
   * Makes the tables that are missing, and says whether there were any.
   */
  public function createMissing(): bool {
    $schema = $this->database->schema();
    $tables = self::schema() + ['semaphore' => (new DatabaseLockBackend($this->database))->schemaDefinition()];
    $missing = array_filter($tables, fn (string $name): bool => !$schema->tableExists($name), ARRAY_FILTER_USE_KEY);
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
   * Why the server cannot make the tables, or NULL.
   */
  public function obstacle(): ?string {
    $server = $this->database->databaseType() === 'mysql'
      ? $this->database->query("SHOW VARIABLES WHERE Variable_name IN ('innodb_large_prefix', 'innodb_page_size')")->fetchAllKeyed()
      : [];
    return match (TRUE) {
      ($server['innodb_large_prefix'] ?? '') === 'OFF' => 'The database server allows keys of only 767 bytes, and drucron needs 1,500. Turn its setting innodb_large_prefix on.',
      ($server['innodb_page_size'] ?? 8192) < 8192 => 'The database server allows keys of only 768 bytes, and drucron needs 1,500. It takes an innodb_page_size of 8k or more.',
      default => NULL,
    };
  }

  /**
   * Runs queries, and again if they failed for want of a table.
   *
   * @template T
   *
   * @phpstan-param \Closure(): T $queries
   *
   * @phpstan-return T
   */
  public function using(\Closure $queries): mixed {
    try {
      return $queries();
    }
    catch (DatabaseException $e) {
      return $this->createMissing() ? $queries() : throw ($this->availability?->isOutdated() ? new DatabaseExceptionWrapper(Availability::OUTDATED, 0, $e) : $e);
    }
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
