<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\Core\Database\Connection;
use Drupal\Core\Database\DatabaseException;
use Drupal\Core\Queue\QueueFactory;
use Drupal\Core\Url;
use Drupal\drucron\Backlog\Backlogs;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Queue\PayloadId;

/**
 * The records of items that are failing or set aside, and of deadly jobs.
 *
 * A record can outlive its item, whose id may then go to another. So each is
 * checked against its queue before it is counted or shown.
 */
final class FailedItems {

  /**
   * A job's records are taken at their word when there are more than these.
   *
   * Those of items that have gone are then counted until they are pruned.
   */
  private const MANY = 5000;

  /**
   * Such jobs in which the last count found only set-aside and failing items.
   *
   * @var array<string, bool>
   */
  private array $plain = [];

  public function __construct(
    private readonly Connection $database,
    private readonly Tables $tables,
    private readonly QueueFactory $queues,
    private readonly ItemAccess $access,
    private readonly Backlogs $backlogs,
  ) {}

  /**
   * The job id of a queue or a backlog, from the name that it goes by.
   */
  public function jobNamed(string $name): string {
    return $this->backlogs->find($name) === NULL ? Job::QUEUE_PREFIX . $name : $name;
  }

  /**
   * Those of a backlog's items that it still has, each with its link or NULL.
   *
   * @phpstan-param list<string> $ids
   * @phpstan-return array<int|string, string|null>
   */
  public function links(string $job, array $ids): array {
    return array_map(fn (?Url $url): ?string => $url?->setAbsolute()->toString(TRUE)->getGeneratedUrl(), $this->backlogs->findItems($job, $ids));
  }

  /**
   * How many items of each job are failing or set aside.
   *
   * @return array<string, array{failing: int, aside: int, kept: int, mostAttempts: int}>
   *   By job id. "Kept" are the set-aside items that have left their backend.
   */
  public function counts(): array {
    $counts = $this->plain = [];
    foreach ($this->jobs() as $job) {
      $records = $this->currentIfReachable($job);
      if ($records->valid() && $this->hasMany($job)) {
        $counts[$job] = $this->addUp($job);
        continue;
      }
      for (; $record = $records->current(); $records->next()) {
        $isAside = $record->state === ItemState::Aside;
        $count = $counts[$job] ?? ['failing' => 0, 'aside' => 0, 'kept' => 0, 'mostAttempts' => 0];
        $count[$isAside ? 'aside' : 'failing']++;
        $count['kept'] += (int) $record->kept;
        $count['mostAttempts'] = max($count['mostAttempts'], $isAside ? 0 : $record->attempts);
        $counts[$job] = $count;
      }
    }
    return $counts;
  }

  /**
   * The jobs that have such items, found without counting them.
   *
   * @phpstan-return list<string>
   */
  public function troubledJobs(): array {
    return array_values(array_filter($this->jobs(), fn (string $job): bool => $this->currentIfReachable($job)->valid()));
  }

  /**
   * The records of jobs that, as a whole, have ended a process.
   *
   * @phpstan-return array<string, \stdClass>
   */
  public function jobDeaths(): array {
    // By their keys, or the server would read the records of all items.
    $jobs = array_column($this->tables->rows('SELECT DISTINCT [job] FROM {drucron_failure}'), 'job');
    $sql = "SELECT [job], [deaths], [error] FROM {drucron_failure} WHERE [job] IN (:jobs[]) AND [item] = '' AND [deaths] > 0";
    return $jobs ? array_column($this->tables->rows($sql, [':jobs[]' => $jobs]), NULL, 'job') : [];
  }

  /**
   * The record of a job's item that was last set aside, or that last failed.
   *
   * Of very many, it is any one.
   */
  public function latest(string $job, bool $aside): ?FailureRecord {
    $state = $aside ? "= 'aside'" : "NOT IN ('aside', 'delayed')";
    $sql = 'SELECT ' . FailureRecord::COLUMNS . " FROM {drucron_failure} WHERE [job] = :job AND [item] <> '' AND [state] $state ORDER BY " . ($this->hasMany($job) ? '' : '[failed] DESC, ') . '[item] DESC';
    // The first mostly applies, and a few are far quicker to sort out.
    for ($offset = 0; $rows = $this->tables->rows("$sql LIMIT " . ($offset ? 1000 : 10) . " OFFSET $offset", [':job' => $job]); $offset += count($rows)) {
      if ($latest = current($this->applying($job, array_map(FailureRecord::fromRow(...), $rows)))) {
        return $this->records($job, [$latest->item])[$latest->item] ?? NULL;
      }
    }
    return NULL;
  }

  /**
   * Of a job's items in a state, the one that has delayed itself most often.
   */
  public function mostDelayed(string $job, ItemState $state, int $leastDelays = 0): ?FailureRecord {
    if (!empty($this->plain[$job])) {
      return NULL;
    }
    $sql = 'SELECT [error], ' . FailureRecord::COLUMNS . " FROM {drucron_failure} WHERE [job] = :job AND [state] = :state AND [delays] >= $leastDelays ORDER BY [delays] DESC LIMIT 100";
    $rows = $this->tables->rows($sql, [':job' => $job, ':state' => $state->value]);
    return current($this->applying($job, array_map(FailureRecord::fromRow(...), $rows))) ?: NULL;
  }

  /**
   * The ids of a job's items that have a record.
   *
   * @phpstan-return list<string>
   */
  public function ids(string $job): array {
    $ids = [];
    foreach ($this->current($job) as $record) {
      $ids[] = $record->item;
    }
    return $ids;
  }

  /**
   * The ids of a job's set-aside items that have left their backend.
   *
   * @phpstan-return list<string>
   */
  public function keptIds(string $job): array {
    return array_column($this->tables->rows('SELECT [item] FROM {drucron_failure} WHERE [job] = :job AND [payload] IS NOT NULL', [':job' => $job]), 'item');
  }

  /**
   * The ids of a job's records that have some text in their error.
   *
   * @phpstan-return list<string>
   */
  public function withError(string $job, string $text): array {
    $query = $this->database->select('drucron_failure', 'f')->fields('f', ['item'])->condition('job', $job)->condition('item', '', '<>');
    return array_values($query->condition('error', '%' . $this->database->escapeLike($text) . '%', 'LIKE')->execute()->fetchCol());
  }

  /**
   * The records under some ids, also of delays. Some may be of earlier items.
   *
   * @phpstan-param non-empty-list<string> $ids
   * @phpstan-return array<int|string, \Drupal\drucron\Status\FailureRecord>
   */
  public function records(string $job, array $ids): array {
    $sql = 'SELECT [error], ' . FailureRecord::COLUMNS . " FROM {drucron_failure} WHERE [job] = :job AND [item] <> '' AND [item] IN (:ids[])";
    $rows = $this->tables->rows($sql, [':job' => $job, ':ids[]' => array_map(mb_scrub(...), $ids)]);
    return array_map(FailureRecord::fromRow(...), array_column($rows, NULL, 'item'));
  }

  /**
   * The jobs that have a failing or set-aside item with this id.
   *
   * @phpstan-return list<string>
   */
  public function jobsOf(string $id): array {
    $rows = $this->tables->rows('SELECT [job], ' . FailureRecord::COLUMNS . " FROM {drucron_failure} WHERE [state] <> 'delayed' AND [item] <> '' AND [item] = :id", [':id' => mb_scrub($id)]);
    return array_column(array_filter($rows, fn (\stdClass $row): bool => (bool) $this->applying($row->job, [FailureRecord::fromRow($row)])), 'job');
  }

  /**
   * The jobs that have records of items.
   *
   * @phpstan-return list<string>
   */
  public function jobs(): array {
    // In this form the server reads one entry of the index for each job.
    $rows = $this->tables->rows('SELECT [job], MAX([item]) AS [last] FROM {drucron_failure} GROUP BY [job]');
    return array_column(array_filter($rows, fn (\stdClass $row): bool => $row->last !== ''), 'job');
  }

  /**
   * Forgets items' failures. Of two callers at once, one gets each id.
   *
   * @phpstan-param list<string> $ids
   * @phpstan-return list<string>
   */
  public function forget(string $job, array $ids): array {
    if (!$ids) {
      return [];
    }
    $transaction = $this->database->startTransaction();
    $query = $this->database->select('drucron_failure', 'f')->fields('f', ['item'])->condition('job', $job)->condition('item', $ids, 'IN');
    $query->forUpdate();
    $found = $query->execute()->fetchCol();
    if ($found) {
      $this->database->delete('drucron_failure')->condition('job', $job)->condition('item', $found, 'IN')->execute();
    }
    unset($transaction);
    return array_values($found);
  }

  /**
   * A kept payload, serialized, or NULL.
   */
  public function payload(string $job, string $id): ?string {
    $sql = 'SELECT [payload] FROM {drucron_failure} WHERE [job] = :job AND [item] = :id';
    return $this->database->query($sql, [':job' => $job, ':id' => $id])->fetchField() ?: NULL;
  }

  /**
   * Puts a kept payload back into its queue, and says whether that worked.
   */
  public function returnPayload(string $job, string $id): bool {
    $payload = $this->payload($job, $id);
    // phpcs:ignore DrupalPractice.FunctionCalls.InsecureUnserialize
    return $payload !== NULL && $this->queues->get(Job::nameOf($job))->createItem(unserialize($payload)) !== FALSE && $this->forget($job, [$id]);
  }

  /**
   * Forgets the records of vanished items, and ends pauses from a wrong clock.
   */
  public function prune(): void {
    $future = (time() + 3600) * 1000;
    foreach ($this->jobs() as $job) {
      $items = Job::isQueue($job) ? $this->access->of(Job::nameOf($job)) : NULL;
      foreach ($this->chunks($job, "([state] <> 'delayed' OR [due] < " . time() . ')') as $records) {
        $applying = $this->applying($job, $records);
        foreach (array_diff_key($records, $applying) as $stale) {
          $this->database->delete('drucron_failure')->condition('job', $job)->condition('item', $stale->item)->condition('failed', $stale->failed)->execute();
        }
        $early = array_filter($applying, fn (FailureRecord $record): bool => $record->state === ItemState::Failing && $record->failed > $future);
        foreach ($items?->find(array_column($early, 'item')) ?? [] as $item) {
          if ($this->forget($job, [$item->id])) {
            $items->setExpire([$item], 0);
          }
        }
      }
    }
  }

  /**
   * Whether a job has too many records to look at each.
   */
  private function hasMany(string $job): bool {
    return (bool) $this->tables->rows('SELECT 1 FROM {drucron_failure} WHERE [job] = :job LIMIT 1 OFFSET ' . self::MANY, [':job' => $job]);
  }

  /**
   * A job's counts, by its records alone.
   *
   * @phpstan-return array{failing: int, aside: int, kept: int, mostAttempts: int}
   */
  private function addUp(string $job): array {
    $sums = "SUM(CASE [state] WHEN 'aside' THEN 1 ELSE 0 END) AS [aside], SUM(CASE WHEN [state] IN ('aside', 'delayed') THEN 0 ELSE 1 END) AS [failing],
      MAX(CASE WHEN [state] IN ('aside', 'delayed') THEN 0 ELSE [attempts] END) AS [most], COUNT([payload]) AS [kept],
      MAX(CASE WHEN [state] IN ('aside', 'failing') THEN 0 ELSE 1 END) AS [others]";
    $row = $this->tables->rows("SELECT $sums FROM {drucron_failure} WHERE [job] = :job AND [item] > ''", [':job' => $job])[0];
    $this->plain[$job] = !$row->others;
    return [
      'failing' => (int) $row->failing,
      'aside' => (int) $row->aside,
      'kept' => (int) $row->kept,
      'mostAttempts' => (int) $row->most,
    ];
  }

  /**
   * The records of a job whose items are still there.
   *
   * @phpstan-return \Generator<\Drupal\drucron\Status\FailureRecord>
   */
  private function current(string $job): \Generator {
    foreach ($this->chunks($job, "[state] <> 'delayed'") as $records) {
      yield from $this->applying($job, $records);
    }
  }

  /**
   * The same, as far as the backend answers. If not, that has its own finding.
   *
   * @phpstan-return \Generator<\Drupal\drucron\Status\FailureRecord>
   */
  private function currentIfReachable(string $job): \Generator {
    try {
      yield from $this->current($job);
    }
    catch (\Throwable $e) {
      if ($e instanceof DatabaseException) {
        throw $e;
      }
    }
  }

  /**
   * Those of some records whose items are still there, under the same keys.
   *
   * @phpstan-param array<\Drupal\drucron\Status\FailureRecord> $records
   * @phpstan-return array<\Drupal\drucron\Status\FailureRecord>
   */
  private function applying(string $job, array $records): array {
    if (!Job::isQueue($job)) {
      $there = $this->backlogs->findItems($job, array_column($records, 'item'));
      return array_filter($records, fn (FailureRecord $record): bool => array_key_exists($record->item, $there));
    }
    $name = Job::nameOf($job);
    $items = $this->access->of($name);
    $found = $items?->find(array_column($records, 'item'));
    $mayHaveItems = NULL;
    return array_filter($records, function (FailureRecord $record) use ($name, $items, $found, &$mayHaveItems): bool {
      if ($items !== NULL && !PayloadId::is($record->item)) {
        return ($found[$record->item] ?? NULL)?->fingerprint === $record->fingerprint;
      }
      // Nothing more can be asked of other backends.
      return $record->kept || ($mayHaveItems ??= $this->queues->get($name)->numberOfItems() > 0);
    });
  }

  /**
   * A job's records of items, a thousand at a time.
   *
   * @phpstan-return \Generator<list<\Drupal\drucron\Status\FailureRecord>>
   */
  public function chunks(string $job, string $condition = '1 = 1'): \Generator {
    $sql = 'SELECT ' . FailureRecord::COLUMNS . " FROM {drucron_failure} WHERE [job] = :job AND [item] > :after AND $condition ORDER BY [item] LIMIT 1000";
    for ($after = ''; $rows = $this->tables->rows($sql, [':job' => $job, ':after' => $after]); $after = end($rows)->item) {
      yield array_map(FailureRecord::fromRow(...), $rows);
    }
  }

}
