<?php

declare(strict_types=1);

namespace Drucron\Tools;

/**
 * The workloads of one cron run. Each returns a line of results.
 */
final class CronWorkloads {

  public function __construct(private readonly Site $site, private readonly int $rounds) {
    $site->query('CREATE TABLE IF NOT EXISTS load_sink (id SERIAL, value INT)');
  }

  /**
   * The middle value.
   */
  public static function median(array $values): float {
    sort($values);
    return ($values[intdiv(count($values) - 1, 2)] + $values[intdiv(count($values), 2)]) / 2;
  }

  /**
   * A worker that does nothing.
   */
  public function empty(): string {
    return self::rates($this->race(NULL, 3000, 100000));
  }

  /**
   * The same with gaps between the ids, as where queues are filled in turn.
   */
  public function sparse(): string {
    $this->site->query('SET SESSION auto_increment_increment = 2');
    $rates = $this->race(NULL, 3000, 100000);
    $this->site->query('SET SESSION auto_increment_increment = 1');
    return self::rates($rates);
  }

  /**
   * A worker that does one INSERT.
   */
  public function insert(): string {
    return self::rates($this->race('insert', 3000, 15000));
  }

  /**
   * A worker that sleeps for 1 ms.
   */
  public function sleep1(): string {
    return self::rates($this->race(1000, 1500, 5000));
  }

  /**
   * A worker that sleeps for 10 ms.
   */
  public function sleep10(): string {
    return self::rates($this->race(10000, 250, 1000));
  }

  /**
   * A worker that saves a node.
   */
  public function node(): string {
    $this->installNodes();
    $statements = [];
    foreach (['core', 'drucron'] as $contender) {
      $this->fill('node', 500);
      $before = $this->site->statements();
      $this->drain($contender, 0);
      $statements[] = ($this->site->statements() - $before) / 500;
    }
    return self::rates($this->race('node', 1000, 1000)) . vsprintf('; statements an item: core %.1f, drucron %.1f', $statements);
  }

  /**
   * A worker that makes an HTTP call of 100 ms.
   */
  public function http(): string {
    return self::rates($this->race($this->slowUrl(), 40, 40));
  }

  /**
   * Items that have failed once, and now succeed.
   */
  public function recovered(): string {
    $usual = $this->once('drucron', NULL, 50000)['seconds'];
    $this->fill(NULL, 50000);
    $this->recordFailures('failing');
    return sprintf('%.0f%% of the usual rate', 100 * $usual / $this->drain('drucron', 0)['seconds']);
  }

  /**
   * Gives every item a record in that state.
   */
  public function recordFailures(string $state): void {
    $this->site->query("REPLACE INTO drucron_failure (job, item, fingerprint, state, attempts, deaths, error, failed, due, witness)
      SELECT 'queue:load:q0', item_id, CONCAT(created, ':', CRC32(data)), ?, 1, 0, 'Failed.', 0, 0, '' FROM queue", [$state]);
  }

  /**
   * Gives the site a type of node.
   */
  public function installNodes(): void {
    $this->site->run([
      "{$this->site->dir}/script", '-r', 'Drupal::service("module_installer")->install(["node"]);
      Drupal\node\Entity\NodeType::load("page") ?? Drupal\node\Entity\NodeType::create(["type" => "page", "name" => "Page"])->save()',
    ]);
  }

  /**
   * Starts a server that answers after 100 ms, and gives its address.
   */
  public function slowUrl(): string {
    $this->site->start([PHP_BINARY, __DIR__ . '/slow-server.php', (string) $port = self::freePort()]);
    sleep(1);
    return "http://127.0.0.1:$port/";
  }

  /**
   * Items behind 50,000 delayed ones.
   */
  public function delayed(): string {
    $rates = [];
    for ($round = 0; $round < $this->rounds; $round++) {
      foreach ([50000, 0] as $delayed) {
        $rates[$delayed][] = 20000 / $this->once('drucron', NULL, 20000, $delayed)['seconds'];
      }
    }
    [$behind, $free] = array_map(self::median(...), array_values($rates));
    return sprintf('drucron %s/s, %.0f%% of its %s/s without them', number_format($behind), 100 * $behind / $free, number_format($free));
  }

  /**
   * The first two workloads, about a millisecond away from the database.
   */
  public function remote(): string {
    $port = self::freePort();
    $proxy = $this->site->start([PHP_BINARY, __DIR__ . '/delay.php', (string) $port, $this->site->env['DB_PORT']]);
    sleep(1);
    $connection = $this->site->connect($port);
    $started = hrtime(TRUE);
    array_map(fn () => $connection->query('SELECT 1'), range(1, 500));
    $roundTrip = (hrtime(TRUE) - $started) / 500 / 1e6;

    putenv("DRUCRON_LOAD_PORT=$port");
    $result = sprintf(
      "round trip %.2f ms\n  empty    %s\n  insert   %s",
      $roundTrip,
      self::rates($this->race(NULL, 500, 50000)),
      self::rates($this->race('insert', 400, 2500)),
    );
    putenv('DRUCRON_LOAD_PORT');
    $proxy->stop();
    return $result;
  }

  /**
   * A run with nothing queued.
   *
   * With OPcache it is a request to a PHP that stays, as under PHP-FPM.
   * Without, it is a new process, as on the command line.
   */
  public function idle(): string {
    $address = '127.0.0.1:' . self::freePort();
    $server = $this->site->start(["{$this->site->dir}/php", '-S', $address, __DIR__ . '/served.php']);
    $served = fn (string $contender): array => json_decode(file_get_contents("http://$address/?$contender"), TRUE);
    $result = 'without OPcache: ' . $this->idleTimes($this->time(...)) . '; with: ' . $this->idleTimes($served);
    $this->site->query("INSERT INTO drucron_history (job, started, microseconds, outcome, host, memory, succeeded, failed, postponed)
      SELECT CONCAT('other_', seq % 800), UNIX_TIMESTAMP() * 1000 - seq, 1, 'succeeded', '', 0, 0, 0, 0 FROM seq_1_to_80000");
    $result .= '; and with 80,000 rows of history: ' . $this->idleTimes($served);
    $this->site->query('TRUNCATE drucron_history');
    $server->stop();
    return $result;
  }

  /**
   * Ten times the items.
   */
  public function million(): string {
    $rates = $memory = [];
    for ($round = 0; $round < $this->rounds; $round++) {
      foreach ([100000, 1000000] as $count) {
        ['seconds' => $seconds, 'memory' => $memory[$count][]] = $this->once('drucron', NULL, $count);
        $rates[$count][] = $count / $seconds;
      }
    }
    [$few, $many, $fewMemory, $manyMemory] = array_map(self::median(...), [...$rates, ...$memory]);
    return sprintf(
      '100,000 items %s/s in %.1f MB; 1,000,000 items %s/s (%.0f%%) in %.1f MB',
      number_format($few), $fewMemory / 2 ** 20, number_format($many), 100 * $many / $few, $manyMemory / 2 ** 20,
    );
  }

  /**
   * Large payloads that meet a batch which small ones have grown.
   */
  public function large(): string {
    $memory = [];
    foreach (['core', 'drucron'] as $contender) {
      $this->fill(NULL, 5000, 0);
      for ($n = 0; $n < 300; $n++) {
        $this->site->enqueue([str_repeat('x', 2 << 20)]);
      }
      $memory[] = $this->drain($contender, 0)['memory'] / 2 ** 20;
    }
    return sprintf('core %.1f MB, drucron %.1f MB: %+.1f MB', $memory[0], $memory[1], $memory[1] - $memory[0]);
  }

  /**
   * Fills the queue, and has one contender empty it.
   */
  public function once(string $contender, mixed $payload, int $count, int $delayed = 0): array {
    $workload = json_encode([$count, $payload]);
    if ($contender === 'bare') {
      return $this->time('bare', $workload);
    }
    if ($contender === 'messenger') {
      return json_decode($this->site->run([PHP_BINARY, __DIR__ . '/messenger.php', $workload]), TRUE);
    }
    $this->fill($payload, $count, $delayed);
    return $this->drain($contender, $delayed);
  }

  /**
   * Makes a new table with the items.
   */
  public function fill(mixed $payload, int $count, int $delayed = 0): void {
    $this->site->query('TRUNCATE queue');
    $this->site->query('TRUNCATE load_sink');
    $this->site->enqueue(array_fill(0, $delayed, NULL), time() + 86400);
    $this->site->enqueue(array_fill(0, $count, $payload));
    $this->site->query('ANALYZE TABLE queue')->fetchAll();
  }

  /**
   * The median items a second of every contender.
   *
   * Those that take one item at a time get the smaller count, to save time.
   */
  private function race(mixed $payload, int $single, int $batched): array {
    $counts = ['core' => $single, 'drucron' => $batched, 'control' => $batched];
    $counts += $payload === NULL ? [] : ['bare' => $batched];
    $counts += getenv('DRUCRON_BENCH_MESSENGER') && $payload !== 'node' ? ['messenger' => $single] : [];
    $rates = [];
    for ($round = 0; $round < $this->rounds; $round++) {
      foreach ($counts as $contender => $count) {
        $rates[$contender][] = $count / $this->once($contender, $payload, $count)['seconds'];
      }
    }
    return array_map(self::median(...), $rates);
  }

  /**
   * The median times of core's and drucron's run, as text.
   */
  private function idleTimes(\Closure $time): string {
    $times = [];
    for ($round = 0; $round < 10 * $this->rounds; $round++) {
      foreach (['core', 'drucron'] as $contender) {
        $times[$contender][] = 1000 * $time($contender)['seconds'];
      }
    }
    ['core' => $core, 'drucron' => $drucron] = array_map(self::median(...), $times);
    return sprintf('core %.1f ms, drucron %.1f ms (%+.1f ms)', $core, $drucron, $drucron - $core);
  }

  /**
   * Times a contender, and checks that it did the work, on the right store.
   */
  private function drain(string $contender, int $delayed): array {
    $result = $this->time($contender);
    $store = $this->site->query("SELECT store FROM drucron_history WHERE job = 'queue:load:q0' ORDER BY id DESC LIMIT 1")->fetchColumn();
    if ($this->site->backlog() !== $delayed || ($contender === 'drucron' && $store !== 'native')) {
      throw new \RuntimeException("$contender left {$this->site->backlog()} items, or did not use the native store.");
    }
    return $result;
  }

  /**
   * Runs a contender in a new process.
   */
  public function time(string ...$arguments): array {
    return json_decode($this->site->run(["{$this->site->dir}/script", __DIR__ . '/contender.php', ...$arguments]), TRUE);
  }

  /**
   * A port on loopback that nothing listens on.
   */
  private static function freePort(): int {
    return (int) explode(':', stream_socket_get_name(stream_socket_server('tcp://127.0.0.1:0'), FALSE))[1];
  }

  /**
   * Rates as text, each with its ratio to core's.
   */
  private static function rates(array $rates): string {
    $parts = [];
    foreach ($rates as $contender => $rate) {
      $parts[] = "$contender " . number_format($rate, (int) ($rate < 100)) . '/s' . ($contender === 'core' ? '' : sprintf(' (%.2fx)', $rate / $rates['core']));
    }
    return implode(', ', $parts) . (isset($rates['bare']) ? sprintf('; drucron has %.0f%% of the bare loop', 100 * $rates['drucron'] / $rates['bare']) : '');
  }

}
