<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\drucron\Queue\Expire;
use Drupal\drucron\Queue\QueueTable;

/**
 * Counts the items of every queue in a table, from its indexes where it can.
 */
final class Census {

  /**
   * From how many rows on it is worth a short cut to count them by queue.
   */
  private const MANY = 10000;

  /**
   * What each queue holds, by the key of its name.
   *
   * @var array<string, array{name: string, total: int, held: int, aside: int, oldest: int}>
   */
  public array $queues = [];

  public function __construct(private readonly QueueTable $table, int $now) {
    $query = $table->select()->fields('q', ['name'])->groupBy('name');
    $rows = $table->rows($query, ['total' => 'COUNT(*)', 'oldest' => 'MIN([created])']);
    if (!$rows) {
      return;
    }
    $totals = array_column($rows, 'total', 'name');
    $largest = (string) array_search(max($totals), $totals, TRUE);
    $fewReady = !$table->rows($table->select()->fields('q', ['expire'])->condition('expire', $now, '<')->range(self::MANY, 1));
    $counted = $this->count($fewReady ? '<' : '>=', $now, $largest);
    $aside = $this->count('>=', $table->asideFrom, $largest);
    $ofHooks = $this->count('<', Expire::readyRange($now)[0], $largest);
    foreach ($rows as $row) {
      $key = $table->key($row->name);
      $taken = $fewReady ? $row->total - ($counted[$key] ?? 0) : $counted[$key] ?? 0;
      $this->queues[$key] = [
        'name' => $row->name,
        'total' => (int) $row->total,
        'held' => max((int) $taken - ($aside[$key] ?? 0), 0) + ($ofHooks[$key] ?? 0),
        'aside' => $aside[$key] ?? 0,
        'oldest' => (int) $row->oldest,
      ];
    }
  }

  /**
   * Counts each queue's items whose expire value is on one side of a bound.
   *
   * @phpstan-return array<string, int>
   */
  private function count(string $operator, int $bound, string $largest): array {
    $query = $this->table->select()->condition('expire', $bound, $operator);
    $all = (int) $this->table->rows(clone $query, ['total' => 'COUNT(*)'])[0]->total;
    // The index on expire has no names, and looking each up takes seconds. So
    // the largest queue gets whatever the others do not have.
    if ($all >= self::MANY) {
      $query->condition('name', $largest, '<>');
    }
    // Not by the bare name, or MySQL reads every row through that index.
    $columns = ['queue_name' => "CONCAT([name], '')", 'total' => 'COUNT(*)'];
    $counts = [];
    foreach ($all === 0 ? [] : $this->table->rows($query->groupBy('queue_name'), $columns) as $row) {
      $counts[$this->table->key($row->queue_name)] = (int) $row->total;
    }
    return $counts + ($all < self::MANY ? [] : [$this->table->key($largest) => max($all - array_sum($counts), 0)]);
  }

}
