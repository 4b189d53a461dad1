<?php

declare(strict_types=1);

namespace Drucron\Tools;

/**
 * The soak's queue, seen from outside Drupal.
 */
final class Items {

  /**
   * The connection, if the queue is in Redis.
   */
  private ?\Redis $redis = NULL;

  public function __construct(private readonly Site $site, bool $inRedis) {
    if ($inRedis) {
      ($this->redis = new \Redis())->connect(getenv('DRUCRON_TEST_REDIS'));
    }
  }

  /**
   * Adds an item for each payload.
   */
  public function add(array $payloads): void {
    if ($this->redis === NULL) {
      $this->site->enqueue($payloads);
      return;
    }
    file_put_contents($file = "{$this->site->dir}/payloads", json_encode($payloads));
    $this->site->run(["{$this->site->dir}/script", __DIR__ . '/consumer.php', 'add', $file]);
  }

  /**
   * How many there are.
   */
  public function count(): int {
    return $this->redis?->hLen('load:q0:items') ?? $this->site->backlog();
  }

  /**
   * The names of those that are still queued.
   */
  public function names(): array {
    $read = fn ($data) => unserialize(is_resource($data) ? stream_get_contents($data) : $data, ['allowed_classes' => [\stdClass::class]]);
    return $this->redis === NULL
      ? array_map(fn ($data) => $read($data)[0], $this->site->query('SELECT data FROM queue')->fetchAll(\PDO::FETCH_COLUMN))
      : array_map(fn ($data) => $read($data)->data[0], $this->redis->hVals('load:q0:items'));
  }

  /**
   * Readies the site for an atomic queue whose items each write a row.
   */
  public function writeRows(): void {
    $install = 'Drupal::service("module_installer")->install(["drucron_atomic"])';
    $this->site->run(["{$this->site->dir}/script", '-r', $install]);
    $this->site->query('CREATE TABLE load_sink (value INT)');
    putenv('DRUCRON_LOAD_ROWS=1');
  }

  /**
   * Those of so many items whose row is missing or repeated.
   */
  public function notWrittenOnce(int $created): array {
    $once = $this->site->query('SELECT value FROM load_sink GROUP BY value HAVING COUNT(*) = 1')->fetchAll(\PDO::FETCH_COLUMN);
    return array_values(array_diff(range(0, $created - 1), $once));
  }

  /**
   * Retries those that are set aside, and says how many there were.
   */
  public function retry(): int {
    $aside = $this->site->query("SELECT COUNT(*) FROM drucron_failure WHERE state = 'aside'")->fetchColumn();
    return $aside ? (int) $this->site->run(["{$this->site->dir}/script", __DIR__ . '/consumer.php', 'retry']) : 0;
  }

}
