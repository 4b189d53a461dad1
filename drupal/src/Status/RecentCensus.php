<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\Core\Database\Connection;
use Drupal\Core\Database\Query\SelectInterface;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\Expire;
use Drupal\drucron\Queue\QueueTable;
use Drupal\drucron\Queue\TableItems;
use Symfony\Component\DependencyInjection\Attribute\Autowire;

/**
 * The census of core's table, which for a large one is kept and brought along.
 *
 * A queue stays as it was if all its items are put off for longer than a census
 * lasts, and none has come. The others are counted anew, the smallest first.
 * What is too much for that is estimated, but whether an item is ready is not.
 */
final class RecentCensus {

  public const STATE_KEY = 'drucron.census';

  /**
   * From how many rows on a census is kept, and for how many seconds at most.
   */
  private const LARGE = 50000;
  private const LIFETIME = 900;

  /**
   * The most rows that are counted anew.
   */
  private const RECOUNTED = 10000;

  /**
   * Core's table.
   */
  public readonly QueueTable $table;

  public function __construct(
    Connection $database,
    private readonly Tables $tables,
    #[Autowire(service: 'keyvalue')]
    private readonly KeyValueFactoryInterface $keyValue,
  ) {
    $this->table = new QueueTable($database);
  }

  /**
   * What each queue holds, as Census has it, and the time of any older count.
   *
   * @phpstan-return array<string, array<string, mixed>>
   */
  public function read(int $now, int $lifetime = self::LIFETIME): array {
    $kept = $this->keyValue->get('state')->get(self::STATE_KEY);
    $lastId = (int) ($this->table->rows($this->table->select(), ['last' => 'MAX([item_id])'])[0]->last ?? 0);
    if ($kept !== NULL && abs($now - $kept['time']) < $lifetime && abs($lastId - $kept['lastId']) < self::LARGE) {
      return $this->bringAlong($kept, $now);
    }
    $queues = (new Census($this->table, $now))->queues;
    if (array_sum(array_column($queues, 'total')) >= self::LARGE) {
      $this->keep($queues, $now, $lastId);
    }
    elseif ($kept !== NULL) {
      $this->forget();
    }
    return $queues;
  }

  /**
   * Has the next reader count anew, as someone has changed items by hand.
   */
  public function forget(): void {
    $this->keyValue->get('state')->delete(self::STATE_KEY);
  }

  /**
   * Keeps a census, with what it takes to tell later what has changed.
   *
   * @phpstan-param array<string, array<string, mixed>> $queues
   */
  private function keep(array $queues, int $now, int $lastId): void {
    $soon = $this->table->select()->where("[expire] BETWEEN $now AND $now + " . self::LIFETIME . ' OR [expire] < 0');
    // Not by the bare name, or MySQL reads every row through that index.
    $waking = $this->table->rows($soon->groupBy('queue_name'), ['queue_name' => "CONCAT([name], '')"]);
    $lastRun = (int) $this->tables->rows('SELECT MAX([id]) AS [last] FROM {drucron_history}')[0]->last;
    $this->keyValue->get('state')->set(self::STATE_KEY, [
      'time' => $now,
      'lastId' => $lastId,
      'lastRun' => $lastRun,
      'done' => $this->doneAfter($lastRun),
      'waking' => array_flip(array_map($this->table->key(...), array_column($waking, 'queue_name'))),
      'queues' => $queues,
    ]);
  }

  /**
   * A kept census, with what has changed since.
   *
   * @phpstan-param array<string, mixed> $kept
   * @phpstan-return array<string, array<string, mixed>>
   */
  private function bringAlong(array $kept, int $now): array {
    $new = $this->count($this->table->select()->condition('item_id', $kept['lastId'], '>'), $now);
    $changing = $new + array_filter($kept['queues'], fn (array $old, int|string $key): bool => $old['total'] > $old['held'] || isset($kept['waking'][$key]), ARRAY_FILTER_USE_BOTH);
    $sizes = array_map(fn (int|string $key): int => ($kept['queues'][$key]['total'] ?? 0) + ($new[$key]['total'] ?? 0), array_combine(array_keys($changing), array_keys($changing)));
    asort($sizes);
    $rows = 0;
    $small = array_intersect_key($changing, array_filter($sizes, function (int $size) use (&$rows): bool {
      return ($rows += $size) <= self::RECOUNTED;
    }));
    $queues = $small ? $this->count($this->table->select()->condition('name', array_column($small, 'name'), 'IN'), $now) : [];
    $large = array_diff_key($changing, $small);
    $done = $large ? $this->doneAfter($kept['lastRun']) : [];
    $named = $this->table->select()->fields('q', ['name'])->condition('name', array_column($large, 'name') ?: [''], 'IN');
    foreach ($this->table->rows($named->groupBy('name'), ['oldest' => 'MIN([created])']) as $row) {
      $key = $this->table->key($row->name);
      $job = Job::QUEUE_PREFIX . $row->name;
      $worked = ($done[$job] ?? 0) - ($kept['done'][$job] ?? 0);
      $queues[$key] = [
        'name' => $row->name,
        'oldest' => (int) $row->oldest,
        'counted' => $kept['time'],
        'isEstimate' => TRUE,
      ]
        + $this->estimate($row->name, $kept['queues'][$key] ?? [], $new[$key] ?? [], $worked, isset($kept['waking'][$key]), $now);
    }
    return $queues + array_map(fn (array $old): array => $old + ['counted' => $kept['time']], array_diff_key($kept['queues'], $changing));
  }

  /**
   * A queue's counts, from those of its older and its newer rows.
   *
   * @phpstan-param array<string, mixed> $old
   * @phpstan-param array<string, mixed> $new
   * @phpstan-return array{total: int, held: int, aside: int}
   */
  private function estimate(string $name, array $old, array $new, int $worked, bool $wakes, int $now): array {
    [$total, $held, $aside] = array_map(fn (string $count): int => ($old[$count] ?? 0) + ($new[$count] ?? 0), [
      'total',
      'held',
      'aside',
    ]);
    $ready = $total - $held - $aside;
    $query = (new TableItems($this->table, $name))->select('item_id')->condition('expire', Expire::readyRange($now), 'BETWEEN');
    $ready = ($ready > 0 || $wakes) && $this->table->rows($query->orderBy('created')->range(0, 1)) ? max($ready - $worked, 1) : 0;
    return ['total' => $ready + $held + $aside, 'held' => $held, 'aside' => $aside];
  }

  /**
   * Counts a few rows as Census counts all.
   *
   * @phpstan-return array<string, array<string, mixed>>
   */
  private function count(SelectInterface $query, int $now): array {
    [$least, $greatest] = Expire::readyRange($now);
    $aside = "WHEN [expire] >= {$this->table->asideFrom}";
    $rows = $this->table->rows($query->groupBy('queue_name'), [
      'queue_name' => "CONCAT([name], '')",
      'total' => 'COUNT(*)',
      'held' => "SUM(CASE $aside OR [expire] BETWEEN $least AND $greatest THEN 0 ELSE 1 END)",
      'aside' => "SUM(CASE $aside THEN 1 ELSE 0 END)",
      'oldest' => 'MIN([created])',
    ]);
    $counts = array_map(fn (\stdClass $row): array => ['name' => $row->queue_name] + array_map(intval(...), array_diff_key((array) $row, ['queue_name' => 0])), $rows);
    return array_combine(array_map($this->table->key(...), array_column($counts, 'name')), $counts);
  }

  /**
   * The items done by the runs after one in the history, and those under way.
   *
   * @phpstan-return array<string, int>
   */
  private function doneAfter(int $run): array {
    $all = "SELECT [job], [succeeded] FROM {drucron_history} WHERE [id] > $run UNION ALL SELECT [job], [done] FROM {drucron_owner} WHERE [job] IS NOT NULL";
    return array_map(intval(...), array_column($this->tables->rows("SELECT [job], SUM([succeeded]) AS [done] FROM ($all) [r] GROUP BY [job]"), 'done', 'job'));
  }

}
