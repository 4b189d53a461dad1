<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\SurvivalTrait;
use Drucron\Tests\System\Support\SystemTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * A database that drops connections, restarts or stays away.
 */
final class DatabaseFaultsTest extends SystemTestCase {

  use SurvivalTrait;

  /**
   * An item that needs Drupal's connection.
   */
  private const WRITER = ['id' => 'writer', 'do' => 'log Written.'];

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    if ($this->site->env['DB_KIND'] === 'sqlite') {
      $this->markTestSkipped('Needs a database server, which SQLite does not have.');
    }
  }

  /**
   * Tests wait_timeout=2 with a 5 s item.
   */
  public function testIdleTimeout(): void {
    $this->requireMysql('wait_timeout is theirs');
    $this->site->enqueue('a', ['id' => 'slow', 'do' => ['block 5', 'log Awake.']], self::WRITER);
    $usual = (int) $this->site->value('SELECT @@GLOBAL.wait_timeout');
    $this->site->sql('SET GLOBAL wait_timeout = 2');
    try {
      $this->assertTrue($this->site->cron());
    }
    finally {
      $this->site->sql("SET GLOBAL wait_timeout = $usual");
    }
    $this->assertSame(['slow', 'writer'], $this->stage->started('queue:'));
    $this->assertSame("Awake.\nWritten.\n", $this->site->log('drucron_test'));
    $this->assertCompleted();
  }

  /**
   * Tests killed connections in a hook and in an item, and then a restart.
   */
  public function testLostConnections(): void {
    $this->stage->setHook('drucron_test_cron', 'wait hook');
    $this->stage->setHook('drucron_test_late_cron', 'log Hook.');
    // The loss is found within a second. An item that met it would come again.
    $this->site->enqueue('a', 'one', 'two', ['id' => 'killed', 'do' => ['wait killed', 'sleep 1']], self::WRITER);
    $this->site->enqueue('b', ['id' => 'restarted', 'do' => 'wait restarted'], 'last');
    $cron = $this->cronAt('drucron_test_cron');
    $this->killConnections();
    $this->stage->cue('hook');
    $this->awaitStart('killed');
    $this->killConnections();
    $this->stage->cue('killed');
    $this->awaitStart('restarted');
    $this->site->database('down');
    $this->stage->cue('restarted');
    $this->site->database('up');

    $this->assertSame('true', $cron->succeed());
    $this->assertSame(['one', 'two', 'killed', 'writer', 'restarted', 'last'], $this->stage->ended('queue:'));
    $this->assertSame("Hook.\nWritten.\n", $this->site->log('drucron_test'));
    $this->assertCompleted();
  }

  /**
   * Tests that the supervisor repeats no item which has not met the loss.
   */
  public function testLostBesideFirstItemOfTurn(): void {
    // Drupal catches the error of a table that it has yet to make.
    $this->site->sql('DROP TABLE IF EXISTS key_value_expire');
    $this->site->enqueue('a', ['id' => 'item', 'do' => 'wait go']);
    $this->site->start('php', __DIR__ . '/../../drupal/bin/drucron', "--root={$this->site->directory}/web", 'drucron:work', '--no-hooks');
    $this->awaitStart('item');
    $this->killConnections();
    $this->stage->cue('go');
    Wait::until(fn () => $this->site->items('a') === [], 'the item to be deleted');
    $this->assertSame(['item'], $this->stage->started('queue:'));
  }

  /**
   * Tests that an item is repeated if its transaction went with the connection.
   */
  public function testLostTransaction(): void {
    $work = 'php $transaction = Drupal::database()->startTransaction(); $log = Drupal::logger("drucron_test"); $log->notice("First half.");
      for ($stage = Drupal\drucron_test\Stage::current(), $stage->cue("halfway"); !$stage->isCued("go"); usleep(5000));
      Drupal::database()->query("SELECT 1"); $log->notice("Second half.")';
    $this->site->enqueue('a', 'before', ['id' => 'item', 'do' => $work], 'after');
    $cron = $this->site->startCron();
    Wait::until(fn () => $this->stage->isCued('halfway'));
    $this->killConnections();
    $this->stage->cue('go');

    $this->assertSame('true', $cron->succeed());
    $this->expireLeases();
    $this->assertTrue($this->site->cron());
    $this->assertEqualsCanonicalizing(['before', 'item', 'after'], $this->stage->ended('queue:'));
    $this->assertSame("First half.\nSecond half.\n", $this->site->log('drucron_test'));
    $this->assertCompleted();
  }

  /**
   * Tests that the caller hears of it if its own transaction is lost.
   */
  public function testLostTransactionOfCaller(): void {
    $this->site->enqueue('a', ['id' => 'item', 'do' => 'wait go'], 'rest');
    $cron = $this->site->startCode('$transaction = Drupal::database()->startTransaction(); Drupal::service("cron")->run()');
    $this->awaitStart('item');
    $this->killConnections();
    $this->stage->cue('go');
    $this->assertNotSame(0, $cron->wait());
    $this->assertStringContainsString('lost inside a transaction', $cron->errors());
    $this->assertSame(['item' => 0, 'rest' => 0], $this->site->items('a'));
  }

  /**
   * Tests the server's verdict of a deadlock, once on each connection.
   */
  public function testDeadlocks(): void {
    $this->requireMysql('the triggers are written for them');
    $writes = ['queue' => 'DELETE', 'drucron_owner' => 'UPDATE', 'key_value' => 'INSERT', 'watchdog' => 'INSERT'];
    // Without transactions, so that the count outlasts the failed statement.
    $this->site->sql('CREATE TABLE deadlocks (name VARCHAR(32) PRIMARY KEY) ENGINE = MyISAM');
    try {
      foreach ($writes as $table => $write) {
        $only = $table === 'key_value' ? "NEW.name = 'system.cron_last' AND" : '';
        $this->site->sql("CREATE TRIGGER deadlock_$table BEFORE $write ON $table FOR EACH ROW
          IF $only NOT EXISTS (SELECT 1 FROM deadlocks WHERE name = '$table') THEN
            INSERT INTO deadlocks VALUES ('$table');
            SIGNAL SQLSTATE '40001' SET MYSQL_ERRNO = 1213, MESSAGE_TEXT = 'Deadlock found';
          END IF");
      }
      $this->site->enqueue('a', 'one', 'two', 'three');
      $this->assertTrue($this->site->cron());
      $this->assertEqualsCanonicalizing(array_keys($writes), $this->site->column('SELECT name FROM deadlocks'));
    }
    finally {
      array_map(fn ($table) => $this->site->sql("DROP TRIGGER IF EXISTS deadlock_$table"), array_keys($writes));
      $this->site->sql('DROP TABLE deadlocks');
    }
    $this->assertSame(['one', 'two', 'three'], $this->stage->started('queue:'));
    $this->assertCompleted();
  }

  /**
   * Tests the clear error once the retries are used up, and the next run.
   */
  public function testLongOutage(): void {
    $this->site->configure(['retry_for' => '1s']);
    $this->site->enqueue('a', ['id' => 'item', 'do' => 'wait go'], 'rest');
    $cron = $this->cronAt('item');
    $this->site->database('down');
    try {
      $this->stage->cue('go');
      $this->assertNotSame(0, $cron->wait());
    }
    finally {
      $this->site->database('up');
    }
    $this->assertMatchesRegularExpression('/^\S*(DatabaseException|RuntimeException): .*connect/im', $cron->errors());
    $this->assertStringNotContainsString($this->site->env['DB_PASSWORD'], $cron->output() . $cron->errors());

    if (!$this->isNative()) {
      $this->expireLeases();
    }
    $this->assertTrue($this->site->cron());
    $this->assertSame(['item', 'item', 'rest'], $this->stage->ended('queue:'));
    $this->assertStringNotContainsString('ended its process', $this->site->log());
    $this->assertCompleted();
  }

  /**
   * Has the test's own server end every other connection to the site.
   */
  private function killConnections(): void {
    if (!$this->isNative()) {
      $this->assertNotEmpty($this->site->sql('SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()'));
      return;
    }
    $server = $this->site->connect();
    $server->setAttribute(\PDO::ATTR_ERRMODE, \PDO::ERRMODE_SILENT);
    $ids = $server->query('SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()')->fetchAll(\PDO::FETCH_COLUMN);
    $this->assertGreaterThanOrEqual(2, count($ids));
    array_map(fn ($id) => $server->exec("KILL $id"), $ids);
  }

  /**
   * Asserts that the run did everything, and left nothing behind.
   */
  private function assertCompleted(): void {
    $this->assertSame([], $this->site->sql('SELECT * FROM queue'));
    $this->assertSame([], $this->site->sql('SELECT * FROM drucron_failure'));
    $this->assertNotNull($this->site->cronLast());
    $this->assertStringEndsWith("Cron run completed.\n", $this->site->log('cron'));
    $this->assertUnlocked();
    $this->assertStore('a');
  }

}
