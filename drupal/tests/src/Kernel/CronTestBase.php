<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drupal\Core\Database\Connection;
use Drupal\Core\DependencyInjection\ContainerBuilder;
use Drupal\Core\Lock\DatabaseLockBackend;
use Drupal\Core\Queue\DatabaseQueue;
use Drupal\drucron\Database\Tables;
use Drupal\drucron_test\FrozenTime;
use Drupal\drucron_test\Script;
use Drupal\drucron_test\Stage;
use Drupal\KernelTests\KernelTestBase;
use Drupal\Tests\drucron\Traits\StoreAssertionTrait;
use Symfony\Component\DependencyInjection\Reference;

/**
 * A site with drucron, a real lock, a log, and scripted hooks and workers.
 *
 * Queues go by their derivative ids: "a" is "drucron_test:a".
 */
abstract class CronTestBase extends KernelTestBase {

  use StoreAssertionTrait;

  /**
   * {@inheritdoc}
   */
  protected static $modules = ['system', 'dblog', 'drucron', 'drucron_test', 'drucron_test_late'];

  /**
   * Directs the hooks and workers, and tells what they did.
   */
  protected Stage $stage;

  /**
   * Drupal's connection.
   */
  protected Connection $database;

  /**
   * {@inheritdoc}
   */
  public function register(ContainerBuilder $container): void {
    parent::register($container);
    $container->register('lock', DatabaseLockBackend::class)->addArgument(new Reference('database'));
  }

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->assertTrue(extension_loaded('drucron'), 'The drucron extension is loaded.');
    // Or System's hook would ask drupal.org, once its configuration is there.
    $GLOBALS['config']['system.advisories']['enabled'] = FALSE;
    $this->database = $this->container->get('database');
    $this->stage = Stage::current();
    $this->installSchema('dblog', ['watchdog']);
    $this->installConfig(['drucron']);
    $this->container->get(Tables::class)->createMissing();
    $this->database->schema()->createTable('queue', (new DatabaseQueue('', $this->database))->schemaDefinition());
  }

  /**
   * {@inheritdoc}
   */
  protected function tearDown(): void {
    if (isset($this->stage)) {
      $this->stage->clear();
      rmdir($this->stage->directory);
    }
    parent::tearDown();
  }

  /**
   * Runs the cron service.
   */
  protected function cron(): bool {
    return \Drupal::service('cron')->run();
  }

  /**
   * Stops Drupal's clock. Call it before cron first runs.
   */
  protected function freezeTime(): FrozenTime {
    $this->container->set('datetime.time', $time = new FrozenTime());
    return $time;
  }

  /**
   * Starts a new case, with the queues of Stage::setQueues() or the default.
   */
  protected function reset(?array $queues = NULL): void {
    $this->stage->clear();
    $this->setQueues($queues ?? $this->stage->queues());
    foreach (['queue', 'watchdog', 'drucron_failure', 'drucron_history'] as $table) {
      $this->database->delete($table)->execute();
    }
    \Drupal::state()->delete('system.cron_last');
  }

  /**
   * Sets the queues, as Stage::setQueues() takes them.
   */
  protected function setQueues(array $queues): void {
    $this->stage->setQueues($queues);
    \Drupal::service('plugin.manager.queue_worker')->clearCachedDefinitions();
  }

  /**
   * Gives a queue a class that only the portable store can work.
   */
  protected function makePortable(string $queue): void {
    $this->setSetting("queue_service_drucron_test:$queue", 'queue.drucron_test');
    $this->container->get('kernel')->rebuildContainer();
    $this->container = \Drupal::getContainer();
  }

  /**
   * Adds items.
   */
  protected function enqueue(string $queue, mixed ...$payloads): void {
    foreach (array_chunk($payloads, 200) as $chunk) {
      $insert = $this->database->insert('queue')->fields(['name', 'data', 'created']);
      foreach ($chunk as $payload) {
        $insert->values(["drucron_test:$queue", serialize($payload), \Drupal::time()->getCurrentTime()]);
      }
      $insert->execute();
    }
  }

  /**
   * Adds a row to the history.
   */
  protected function addRun(string $job, int $started, int $seconds, string $outcome = 'succeeded', int $succeeded = 0): void {
    $times = ['started' => $started * 1000, 'microseconds' => $seconds * 1000000];
    $this->database->insert('drucron_history')->fields(compact('job', 'outcome', 'succeeded') + $times + ['host' => ''])->execute();
  }

  /**
   * Ids for so many items: "x1", "x2" and so on.
   */
  protected static function ids(string $prefix, int $count): array {
    return array_map(fn ($n) => "$prefix$n", range(1, $count));
  }

  /**
   * The step that calls a closure, whose result becomes a note.
   */
  protected static function calling(\Closure $callback): string {
    Script::$callbacks[$name = 'closure' . count(Script::$callbacks)] = $callback;
    return "call $name";
  }

  /**
   * The expire value of each item left in a queue, by its id.
   */
  protected function items(string $queue): array {
    $items = [];
    foreach ($this->database->query('SELECT [data], [expire] FROM {queue} WHERE [name] = :name ORDER BY [item_id]', [':name' => "drucron_test:$queue"]) as $row) {
      $payload = @unserialize($row->data, ['allowed_classes' => FALSE]);
      $items[is_array($payload) ? $payload['id'] : ($payload ?: $row->data)] = (int) $row->expire;
    }
    return $items;
  }

  /**
   * The log as plain text, an entry a line.
   */
  protected function log(): string {
    $text = '';
    foreach ($this->database->query('SELECT [message], [variables] FROM {watchdog} ORDER BY [wid]') as $row) {
      $text .= strtr($row->message, array_filter(unserialize($row->variables, ['allowed_classes' => FALSE]), is_scalar(...))) . "\n";
    }
    return $text;
  }

  /**
   * Skips the test on SQLite and PostgreSQL.
   */
  protected function requireMysql(string $why = 'it is about the native store'): void {
    if (!$this->isMysql()) {
      $this->markTestSkipped("Needs MySQL or MariaDB: $why.");
    }
  }

}
