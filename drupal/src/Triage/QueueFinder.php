<?php

declare(strict_types=1);

namespace Drupal\drucron\Triage;

use Drupal\Core\Database\Connection;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Queue\QueueTable;
use Drupal\drucron\Status\FailedItems;

/**
 * Finds queues and items by what people type, also where no worker is left.
 */
final class QueueFinder {

  public function __construct(
    private readonly Connection $database,
    private readonly JobRepository $jobs,
    private readonly FailedItems $failedItems,
  ) {}

  /**
   * The names of the queues and backlogs that have failing or set-aside items.
   *
   * @phpstan-return list<string>
   */
  public function troubled(): array {
    $recorded = array_map(Job::nameOf(...), $this->failedItems->troubledJobs());
    return array_values(array_unique([...$recorded, ...$this->inTable(TRUE)]));
  }

  /**
   * The name of the queue that was meant.
   *
   * @throws \Drupal\drucron\InvalidValueException
   */
  public function queue(string $typed, bool $orBacklog = FALSE): string {
    $queues = array_map(fn (string $name): string => Job::QUEUE_PREFIX . $name, $this->names());
    return Job::nameOf(JobFinder::match($typed, [...$queues, ...array_keys($orBacklog ? $this->jobs->backlogs() : [])], 'queue'));
  }

  /**
   * Reads "QUEUE", "QUEUE ITEM..." or, for items that have failed, "ITEM...".
   *
   * @phpstan-param non-empty-list<string> $words
   * @phpstan-return array{string, list<string>}
   */
  public function target(array $words): array {
    if (!preg_match('/^[\s,#]*\d[\d\s,#]*$/D', $words[0]) || in_array(trim($words[0]), $this->names(), TRUE)) {
      $ids = self::ids(array_slice($words, 1));
      // An empty shell variable must not stand for the whole queue.
      return $ids || count($words) === 1 ? [$this->queue($words[0], TRUE), $ids] : throw new InvalidValueException('An item id is empty.');
    }
    $ids = self::ids($words);
    $jobs = [];
    foreach ($ids as $id) {
      $jobs = array_unique([
        ...$jobs,
        ...$this->failedItems->jobsOf($id) ?: throw new InvalidValueException("There is no failing or set-aside item $id. For any other item, name its queue first."),
      ]);
    }
    return count($jobs) === 1 ? [Job::nameOf($jobs[0]), $ids] : throw new InvalidValueException('That could be in ' . implode(' or ', $jobs) . '. Name the queue first.');
  }

  /**
   * The names of the queues that have a worker or items.
   *
   * @phpstan-return list<string>
   */
  public function names(): array {
    return array_values(array_unique([
      ...array_map(Job::nameOf(...), array_keys($this->jobs->queues())),
      ...array_map(Job::nameOf(...), array_filter($this->failedItems->troubledJobs(), Job::isQueue(...))),
      ...$this->inTable(FALSE),
    ]));
  }

  /**
   * The names of the queues that have items in core's table.
   *
   * @phpstan-return list<string>
   */
  private function inTable(bool $onlyAside): array {
    $table = new QueueTable($this->database);
    $query = $table->select()->fields('q', ['name'])->distinct();
    return array_column($table->rows($onlyAside ? $query->condition('expire', $table->asideFrom, '>=') : $query), 'name');
  }

  /**
   * Item ids, which may be set apart by commas and start with "#".
   *
   * @phpstan-param list<string> $words
   * @phpstan-return list<string>
   */
  private static function ids(array $words): array {
    return array_values(array_unique(preg_split('/[\s\p{Z}\x{200B}\x{FEFF},#]+/u', mb_scrub(implode(' ', $words)), flags: PREG_SPLIT_NO_EMPTY) ?: []));
  }

}
