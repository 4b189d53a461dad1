<?php

declare(strict_types=1);

namespace Drucron\Tests\Galera;

use Drucron\Tests\System\Support\PlatformTestCase;
use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Wait;

/**
 * Runs whose database is a different node of one cluster.
 */
final class ClusterTest extends PlatformTestCase {

  private const CRON = 'return Drupal::service("cron")->run()';

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->site->configure(['dead_after' => '2s', 'retry_for' => '3s'], ['queue:' . self::QUEUE => ['concurrency' => 3]]);
    $this->site->addSettings('getenv("NODE_SOCKET") && $databases["default"]["default"]["unix_socket"] = getenv("NODE_SOCKET")');
    $this->assertSame('3', $this->site->sql("SHOW STATUS LIKE 'wsrep_cluster_size'")[0]['Value']);
  }

  /**
   * Tests that a live run keeps its lock and its item from the other nodes.
   */
  public function testExclusion(): void {
    $this->createItems([['id' => 'held', 'do' => 'wait go']]);
    $run = $this->startOn(1, self::CRON);
    $this->awaitStart('held');
    for ($until = microtime(TRUE) + 5; microtime(TRUE) < $until;) {
      $this->assertSame('false', $this->startOn(0, self::CRON)->succeed());
      $this->assertSame('false', $this->startOn(2, 'return Drupal::lock()->acquire("cron")')->succeed());
    }
    $this->stage->cue('go');
    $this->assertSame('true', $run->succeed());
    $this->assertSame(['held'], $this->stage->started('queue:'));
  }

  /**
   * Tests three nodes that work one queue at once.
   */
  public function testOneQueueFromEveryNode(): void {
    $items = array_map(fn ($number) => ['id' => "item $number", 'do' => 'sleep 0.0005'], range(1, 6000));
    $this->site->enqueue('a', ...$items);
    $code = 'return Drupal::service(Drupal\drucron\Run\JobRunner::class)->run(new Drupal\drucron\Run\RunRequest(["queue:' . self::QUEUE . '"], limits: new Drupal\drucron\Run\QueueLimits(50)))->status->name';
    $runs = array_map(fn ($node) => $this->startOn($node, $code), [0, 1, 2]);
    $this->assertSame(array_fill(0, 3, '"Completed"'), array_map(fn ($run) => $run->succeed(), $runs));

    $this->assertEqualsCanonicalizing(array_column($items, 'id'), $this->stage->started('queue:'));
    $this->assertGreaterThan(1, count(array_unique(array_column($this->stage->journal(), 'pid'))));
    Wait::until(fn () => !$this->site->items('a'), 'the deletions to reach this node');
    $this->assertSame('native', $this->lastStore());
  }

  /**
   * Tests that a node which lags does not show the past.
   */
  public function testLaggingNode(): void {
    $env = $this->site->env;
    $lagging = new \PDO('mysql:unix_socket=' . $this->socket(2), $env['DB_USER'], $env['DB_PASSWORD']);
    $lagging->exec('FLUSH TABLES WITH READ LOCK');
    $this->site->sql("INSERT INTO semaphore VALUES ('fresh', 'value', 0)");
    $read = new Process([
      "{$this->site->directory}/php",
      '-r',
      'echo "reading ", json_encode((new Drucron\Connection(...json_decode(fgets(STDIN), TRUE)))->select("SELECT name FROM semaphore"));',
    ], input: json_encode([$env['DB_NAME'], $env['DB_USER'], $env['DB_PASSWORD'], 'socket' => $this->socket(2)]));
    Wait::until(fn () => $read->output() !== '', 'the read to start');
    // Time for a stale answer to come back.
    usleep(500000);
    $lagging->exec('UNLOCK TABLES');
    $this->assertSame('reading [["fresh"]]', $read->succeed());
  }

  /**
   * Tests that another node finishes the work of a run that lost its node.
   */
  public function testLostNode(): void {
    $this->createItems(['before', ['id' => 'held', 'do' => 'wait go', 'times' => 1], 'after']);
    $run = $this->startOn(2, self::CRON);
    $this->awaitStart('held');
    $run->kill();
    (new Process([dirname(__DIR__, 2) . '/tools/db', 'kill', "{$this->site->directory}/db2"]))->succeed();

    $this->awaitEmptyQueue();
    $this->assertEqualsCanonicalizing(['before', 'held', 'after'], array_unique($this->stage->ended('queue:')));
  }

  /**
   * Starts PHP code on the site, with one node as its database.
   */
  private function startOn(int $node, string $code): Process {
    putenv('NODE_SOCKET=' . $this->socket($node));
    try {
      return $this->site->startCode($code);
    }
    finally {
      putenv('NODE_SOCKET');
    }
  }

  /**
   * The socket of a node.
   */
  private function socket(int $node): string {
    return parse_ini_file("{$this->site->directory}/db" . ($node ?: '') . '/env')['DB_SOCKET'];
  }

}
