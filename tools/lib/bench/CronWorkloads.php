<?php

declare(strict_types=1);

namespace Drucron\Tools;

/**
 * The workloads of one cron run. Each returns rows of the manual.
 */
final class CronWorkloads {

  public function __construct(private readonly Site $site, public readonly int $rounds) {
    $site->run(["$site->dir/script", '-r', 'Drupal::service("module_installer")->install(["drucron_atomic"])']);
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
  public function empty(): array {
    return ['does nothing' => $this->race(NULL, 1500, 100000)];
  }

  /**
   * A worker that does one INSERT.
   */
  public function insert(): array {
    return ['does one INSERT' => $this->race('insert', 1500, 10000, 30000)];
  }

  /**
   * The same on a server whose every flush to disk takes 2 ms.
   */
  public function commits(): array {
    $library = "{$this->site->dir}/slow-disk.so";
    $this->site->run(['cc', '-shared', '-fPIC', '-O2', '-o', $library, __DIR__ . '/slow-disk.c']);
    putenv("LD_PRELOAD=$library");
    $this->site->server('restart');
    putenv('LD_PRELOAD');
    try {
      $started = hrtime(TRUE);
      array_map(fn () => $this->site->query('INSERT INTO load_sink (value) VALUES (1)'), range(1, 50));
      if (hrtime(TRUE) - $started < 50 * 2e6) {
        throw new \RuntimeException('The server does not flush to disk for each commit.');
      }
      return ['the same, with commits of 2 ms' => $this->race('insert', 200, 600, 15000)];
    }
    finally {
      $this->site->server('restart');
    }
  }

  /**
   * A worker that waits for 10 ms.
   */
  public function sleep(): array {
    return ['waits 10 ms' => $this->race(10000, 100, 250)];
  }

  /**
   * A worker that saves a node.
   */
  public function node(): array {
    $this->installNodes();
    $this->once('drucron', 'node', 20);
    return ['saves a node' => $this->race('node', 800, 1200, 1200)];
  }

  /**
   * Items that have failed once, and now succeed.
   */
  public function recovered(): array {
    $shares = [];
    for ($round = 0; $round < $this->rounds; $round++) {
      $usual = $this->once('drucron', NULL, 50000)['seconds'];
      $this->fill(NULL, 50000);
      $this->recordFailures('failing');
      $shares[] = 100 * $usual / $this->drain('drucron', 0)['seconds'];
    }
    return ['50,000 items that failed earlier and now succeed' => sprintf('%.0f%% of the usual rate', self::median($shares))];
  }

  /**
   * Gives every item of load:q0 a record in that state.
   */
  public function recordFailures(string $state): void {
    $this->site->query("REPLACE INTO drucron_failure (job, item, fingerprint, state, attempts, deaths, error, failed, due, witness)
      SELECT 'queue:load:q0', item_id, CONCAT(created, ':', CRC32(data)), ?, 1, 0, 'Failed.', 0, 0, '' FROM queue WHERE name = 'load:q0'", [$state]);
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
  public function delayed(): array {
    $rates = [];
    for ($round = 0; $round < $this->rounds; $round++) {
      foreach ([50000, 0] as $delayed) {
        $rates[$delayed][] = 20000 / $this->once('drucron', NULL, 20000, $delayed)['seconds'];
      }
    }
    [$behind, $free] = array_map(self::median(...), array_values($rates));
    return ['20,000 items behind 50,000 delayed ones' => sprintf('%.0f%% of the rate without them', 100 * $behind / $free)];
  }

  /**
   * One INSERT an item, about a millisecond away from the database.
   */
  public function remote(): array {
    $port = self::freePort();
    $proxy = $this->site->start([PHP_BINARY, __DIR__ . '/delay.php', (string) $port, $this->site->env['DB_PORT']]);
    sleep(1);
    putenv("DRUCRON_LOAD_PORT=$port");
    try {
      return ['the same, 1 ms from the database' => $this->race('insert', 150, 1500, 1500)];
    }
    finally {
      putenv('DRUCRON_LOAD_PORT');
      $proxy->stop();
    }
  }

  /**
   * A run with nothing queued.
   *
   * With OPcache it is a request to a PHP that stays, as under PHP-FPM.
   * Without, it is a new process, as on the command line.
   */
  public function idle(): array {
    $address = '127.0.0.1:' . self::freePort();
    $server = $this->site->start(["{$this->site->dir}/php", '-S', $address, __DIR__ . '/served.php']);
    $served = fn (string $contender): array => json_decode(file_get_contents("http://$address/?$contender"), TRUE);
    $result = [
      'Nothing queued, without OPcache' => $this->idleTimes($this->time(...), 5 * $this->rounds),
      'Nothing queued, with OPcache' => $this->idleTimes($served, 30 * $this->rounds),
    ];
    $server->stop();
    return $result;
  }

  /**
   * Ten times the items.
   */
  public function million(): array {
    [$few, $many] = [$this->once('drucron', NULL, 100000), $this->once('drucron', NULL, 1000000)];
    $share = 1000 * $few['seconds'] / $many['seconds'];
    return ['1,000,000 items' => sprintf('%.0f%% of the rate at 100,000, in %.0f MB against %.0f MB', $share, $many['memory'] / 2 ** 20, $few['memory'] / 2 ** 20)];
  }

  /**
   * Large payloads that meet a batch which small ones have grown.
   */
  public function large(): array {
    $memory = [];
    foreach (['core', 'drucron'] as $contender) {
      $this->fill(NULL, 2000, 0);
      for ($n = 0; $n < 100; $n++) {
        $this->site->enqueue([str_repeat('x', 2 << 20)]);
      }
      $memory[] = $this->drain($contender, 0)['memory'] / 2 ** 20;
    }
    return ['100 items of 2 MB after 2,000 small ones' => sprintf("%.0f MB of memory, against core's %.0f MB", $memory[1], $memory[0])];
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
    if ($contender !== 'atomic') {
      return $this->drain($contender, $delayed);
    }
    $this->site->configure([3600], ['queue:load:q0' => ['atomic' => TRUE]]);
    $result = $this->drain($contender, $delayed);
    $this->site->configure([3600]);
    $rows = (int) $this->site->query('SELECT COUNT(*) FROM load_sink')->fetchColumn();
    return $payload !== 'insert' || $rows === $count ? $result : throw new \RuntimeException("$count atomic items wrote $rows rows.");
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
   * The median items a second of every contender, as cells.
   *
   * Slower contenders get fewer items, to save time.
   */
  private function race(mixed $payload, int $single, int $batched, int $atomic = 0): string {
    $counts = [
      'bare' => $payload === NULL ? 0 : $batched,
      'core' => $single,
      'messenger' => getenv('DRUCRON_BENCH_MESSENGER') && $payload !== 'node' ? $single : 0,
      'drucron' => $batched,
      'atomic' => $atomic,
    ];
    $rates = [];
    for ($round = 0; $round < $this->rounds; $round++) {
      foreach (array_filter($counts) as $contender => $count) {
        $rates[$contender][] = $count / $this->once($contender, $payload, $count)['seconds'];
      }
    }
    $rates = array_map(self::median(...), $rates);
    return implode(' | ', array_map(fn (string $contender): string => self::cell($rates, $contender), array_keys($counts)));
  }

  /**
   * The median times of core's and drucron's run, as text.
   */
  private function idleTimes(\Closure $time, int $runs): string {
    $times = [];
    for ($round = 0; $round < $runs; $round++) {
      foreach (['core', 'drucron'] as $contender) {
        $times[$contender][] = 1000 * $time($contender)['seconds'];
      }
    }
    ['core' => $core, 'drucron' => $drucron] = array_map(self::median(...), $times);
    return sprintf("%.1f ms: core's %.1f ms %+.1f", $drucron, $core, $drucron - $core);
  }

  /**
   * Times a contender, and checks that it did the work, on the right store.
   */
  private function drain(string $contender, int $delayed): array {
    $result = $this->time($contender);
    $store = $this->site->query("SELECT store FROM drucron_history WHERE job = 'queue:load:q0' ORDER BY id DESC LIMIT 1")->fetchColumn();
    if ($this->site->backlog() !== $delayed || ($contender !== 'core' && $store !== 'native')) {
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
   * A contender's rate, and for drucron how it compares.
   */
  private static function cell(array $rates, string $contender): string {
    $rate = $rates[$contender] ?? NULL;
    $text = $rate === NULL ? '' : number_format($rate, (int) ($rate < 100));
    if ($rate === NULL || ($contender !== 'drucron' && $contender !== 'atomic')) {
      return $text;
    }
    $share = isset($rates['bare']) ? sprintf('%.0f%%, ', 100 * $rate / $rates['bare']) : '';
    return sprintf('%s (%s%.1f×)', $text, $share, $rate / $rates['core']);
  }

}
