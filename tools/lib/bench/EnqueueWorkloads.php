<?php

declare(strict_types=1);

namespace Drucron\Tools;

/**
 * The workloads of the enqueuer and of unique queues.
 */
final class EnqueueWorkloads {

  public function __construct(private readonly Site $site, private readonly CronWorkloads $cron) {}

  /**
   * Each way to queue items, and a million of them.
   */
  public function enqueue(): array {
    $counts = [
      'createItem()' => 5000,
      'add()' => 5000,
      'add() with a key' => 2000,
      'addAll()' => 200000,
      'in a group' => 200000,
      'with keys' => 50000,
    ];
    return $this->withModule(function () use ($counts): array {
      $rates = $this->medians(array_keys($counts), fn (string $way): float => $counts[$way] / $this->queue($way, $counts[$way])['seconds']);
      $memory = array_map(fn (int $count): float => $this->queue('addAll()', $count)['memory'] / 1e6, [10000, 1000000]);
      $rate = fn (string $way): string => number_format($rates[$way]);
      return [
        'Items queued a second with `addAll()`' => sprintf('%s, %.0f times `createItem()` with %s', $rate('addAll()'), $rates['addAll()'] / $rates['createItem()'], $rate('createItem()')),
        'The same in a group; with keys' => "{$rate('in a group')}; {$rate('with keys')}",
        'The same with `add()`; with a key' => "{$rate('add()')}; {$rate('add() with a key')}",
        "PHP's memory for `addAll()` of 10,000 items; of a million" => vsprintf('%.1f MB; %.1f MB', $memory),
      ];
    });
  }

  /**
   * A worker that does one INSERT, from the first item queued to the event.
   */
  public function group(): array {
    $rates = $this->withModule(fn (): array => $this->medians(['addAll()', 'in a group'], function (string $way): float {
      $seconds = $this->queue($way, 15000, 'insert')['seconds'] + $this->drain();
      if ($way === 'in a group' && !$this->site->query('SELECT announced FROM drucron_group ORDER BY id DESC LIMIT 1')->fetchColumn()) {
        throw new \RuntimeException('The group has not finished.');
      }
      return 15000 / $seconds;
    }));
    return ['One INSERT an item, queued and worked in a group' => self::share($rates['in a group'], $rates['addAll()']) . ' without a group'];
  }

  /**
   * Rows a second with a worker that does nothing, by how many are copies.
   */
  public function unique(): array {
    $distinct = ['without the option' => 100000, 'no copies' => 100000, 'each twice' => 50000, 'each 100 times' => 1000];
    $rates = $this->medians(array_keys($distinct), function (string $case) use ($distinct): float {
      $this->site->configure([3600], ['queue:load:q0' => ['unique' => $case !== 'without the option']]);
      $this->site->query('TRUNCATE queue');
      $this->site->enqueue(array_map(fn (int $n): string => 'node:' . $n % $distinct[$case], range(1, 100000)));
      $this->site->query('ANALYZE TABLE queue')->fetchAll();
      $seconds = $this->drain();
      $run = $this->site->query("SELECT succeeded, store FROM drucron_history WHERE job = 'queue:load:q0' ORDER BY id DESC LIMIT 1")->fetch();
      return $run['succeeded'] == $distinct[$case] && $run['store'] === 'native' ? 100000 / $seconds
        : throw new \RuntimeException("With $case, the $run[store] store worked $run[succeeded] items.");
    });
    $row = fn (string $case): string => self::share($rates[$case], $rates['without the option']) . ' without the option';
    return [
      'A `unique` queue whose worker does nothing, with no copies' => $row('no copies'),
      'The same with each payload twice, in rows' => $row('each twice'),
      'The same with each payload 100 times, in rows' => $row('each 100 times'),
    ];
  }

  /**
   * A unique queue that takes the supervisor many turns.
   */
  public function distinct(): array {
    $this->site->query('TRUNCATE queue');
    $this->site->enqueue(array_map(fn (int $n): string => str_pad("insert $n", 200), range(1, 1000000)));
    $this->site->query('ANALYZE TABLE queue')->fetchAll();
    $rates = $this->medians(['plain', 'unique'], function (string $case): float {
      $this->site->configure([3600], ['queue:load:q0' => ['unique' => $case === 'unique']]);
      $this->site->query('TRUNCATE load_sink');
      $supervisor = $this->site->startCommand('drucron:work', '--workers=1', '--no-hooks');
      sleep(20);
      $rate = $this->site->query('SELECT COUNT(*) FROM load_sink')->fetchColumn() / 20;
      $supervisor->stop();
      return $rate;
    });
    $this->site->query('TRUNCATE queue');
    return ['One INSERT an item, on a `unique` queue of a million' => self::share($rates['unique'], $rates['plain']) . ' without the option'];
  }

  /**
   * Calls a workload with the module, which the others are measured without.
   */
  private function withModule(\Closure $workload): array {
    $installer = fn (string $method) => $this->script('-r', "Drupal::service('module_installer')->$method(['drucron_enqueue'])");
    $installer('install');
    $result = $workload();
    $this->site->query('TRUNCATE queue');
    $installer('uninstall');
    return $result;
  }

  /**
   * Queues items into empty tables, and gives the seconds and the memory.
   */
  private function queue(string $way, int $count, ?string $payload = NULL): array {
    foreach (['queue', 'load_sink', 'drucron_key', 'drucron_group', 'drucron_group_item', 'drucron_shared_item'] as $table) {
      $this->site->query("TRUNCATE $table");
    }
    return json_decode($this->script(__DIR__ . '/enqueue.php', json_encode([$way, $count, $payload])), TRUE);
  }

  /**
   * Runs a script on the booted site, and gives its output.
   */
  private function script(string ...$arguments): string {
    return $this->site->run(["{$this->site->dir}/script", ...$arguments]);
  }

  /**
   * The seconds of a cron run, which must empty the table.
   */
  private function drain(): float {
    $seconds = $this->cron->time('drucron')['seconds'];
    return $this->site->backlog() === 0 ? $seconds : throw new \RuntimeException('The run has left items.');
  }

  /**
   * The median of each case, which take turns.
   */
  private function medians(array $cases, \Closure $measure): array {
    $values = [];
    for ($round = 0; $round < $this->cron->rounds; $round++) {
      foreach ($cases as $case) {
        $values[$case][] = $measure($case);
      }
    }
    return array_map(CronWorkloads::median(...), $values);
  }

  /**
   * A rate, and its share of another.
   */
  private static function share(float $rate, float $base): string {
    return sprintf('%s a second, %.0f%% of the rate', number_format($rate), 100 * $rate / $base);
  }

}
