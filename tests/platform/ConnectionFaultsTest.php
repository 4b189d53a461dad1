<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\PlatformTestCase;
use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Wait;

/**
 * What drucron does to, and about, Drupal's own connection.
 */
final class ConnectionFaultsTest extends PlatformTestCase {

  /**
   * Tests that a slow job's stack is not saved on that job's connection.
   */
  public function testJobKeepsItsConnection(): void {
    $this->site->configure(['native' => FALSE, 'slow_after' => '50ms']);
    $this->createItems([[
      'id' => 'inserts',
      'do' => 'php for ($end = microtime(TRUE) + 1, $zeros = 0; microtime(TRUE) < $end;) {
        $zeros += !Drupal::database()->insert("queue")->fields(["name" => "sink"])->execute();
      } return $zeros',
    ],
    ]);
    $this->assertTrue($this->site->cron());
    $this->assertSame([0], $this->stage->notes());
    $this->assertNotNull($this->site->value('SELECT stack FROM drucron_history WHERE job = ?', self::A));
  }

  /**
   * An item that always drops the connection is retried once, and then waits.
   */
  public function testItemThatDropsTheConnection(): void {
    $this->requireMysql();
    $this->createItems([['id' => 'drops', 'do' => 'php Drupal::database()->query("KILL CONNECTION_ID()")'], 'after']);
    $this->assertTrue($this->site->cron());
    $this->assertSame(['drops', 'drops', 'after'], $this->stage->started('queue:'));
    $this->assertSame([['attempts' => '0', 'conflicts' => '2']], $this->site->sql('SELECT attempts, conflicts FROM drucron_failure'));
    $this->assertGreaterThan(0, $this->site->items('a')['drops']);
  }

  /**
   * One connection that fails does not leave the run without the native store.
   */
  public function testFirstConnectionFails(): void {
    $this->requireMysql();
    $this->site->sql('CREATE OR REPLACE SEQUENCE tries START WITH 2');
    $this->useDatabase(['init_commands' => ['first' => 'SET @quotient = EXP(IF(NEXTVAL(tries) = 1, 1000, 0))']]);
    $this->assertCronUses('native', 'Drupal::database()->query("ALTER SEQUENCE tries RESTART WITH 1");');
  }

  /**
   * Tests that no item is charged for a server that has turned read-only.
   */
  public function testSwitchover(): void {
    $this->requireMysql();
    $this->useDatabase($this->createUser('plain', 'secret'));
    // As after a switchover, only a new connection can write.
    $write = 'php Drupal::database()->insert("queue")->fields(["name" => "sink"])->execute()';
    $this->createItems([
      ['id' => 'demotes', 'do' => 'php Drupal::database()->query("SET SESSION TRANSACTION READ ONLY") && NULL'],
      ...self::items('x', 3, $write),
    ]);
    $this->assertTrue($this->site->cron());

    $this->createItems([['id' => 'waits', 'do' => ['wait go', $write]], ...self::items('y', 3, $write)]);
    $run = $this->site->startCron();
    $this->awaitStart('waits');
    $this->site->sql('SET GLOBAL read_only = 1');
    try {
      $connections = fn () => (int) $this->site->sql("SHOW GLOBAL STATUS LIKE 'Connections'")[0]['Value'];
      $this->stage->cue('go');
      $before = $connections();
      Wait::until(fn () => $connections() > $before + 40);
    }
    finally {
      $this->site->sql('SET GLOBAL read_only = 0');
    }
    $this->assertSame('true', $run->succeed());
    $this->assertSame([], $this->site->items('a'));
    $this->assertSame(['0', '0'], $this->site->column('SELECT failed FROM drucron_history WHERE job = ?', self::A));
  }

  /**
   * Tests that a run without a third connection keeps its item, and says so.
   */
  public function testNoConnectionForTheHeartbeat(): void {
    $this->requireMysql();
    $this->site->configure(['dead_after' => '1s'], queues: ['a' => 1]);
    $this->createItems([['id' => 'slow', 'do' => 'wait go']]);
    $limited = var_export($this->createUser('limited', 'secret', 'WITH MAX_USER_CONNECTIONS 2'), TRUE);
    $this->site->addSettings("getenv('LIMITED') && \$databases['default']['default'] = $limited + \$databases['default']['default']");
    $run = new Process(["{$this->site->directory}/script", '-r', 'Drupal::service("cron")->run()'], ['LIMITED' => '1']);
    $this->awaitStart('slow');
    Wait::until(fn () => time() > $this->deliveries('slow')[0]['time'] + 3);
    $this->assertGreaterThanOrEqual(time(), $this->site->items('a')['slow']);
    $this->assertFalse($this->site->cron());
    $this->stage->cue('go');
    $run->succeed();
    $this->assertSame(['slow'], $this->stage->started('queue:'));
    $this->assertStringContainsString('max_user_connections', $this->site->log('cron'));
    $this->assertEnds(0, 'The heartbeat gets no database connection', $this->command('status'));
    $this->assertEnds(0, 'three connections for each process', $this->command('status'));
  }

  /**
   * Tests that finding's remedy where most are needed: fast items, then slow.
   */
  public function testAdvisedConnectionsAreEnough(): void {
    $this->requireMysql();
    $this->site->configure(['dead_after' => '1s']);
    $this->createItems([...self::items('fast', 400, 'sleep 0.002'), ['id' => 'slow', 'do' => 'block 1.5']]);
    $limited = var_export($this->createUser('limited', 'secret', 'WITH MAX_USER_CONNECTIONS 3'), TRUE);
    $this->site->addSettings("getenv('LIMITED') && \$databases['default']['default'] = $limited + \$databases['default']['default']");
    (new Process(["{$this->site->directory}/script", '-r', 'Drupal::service("cron")->run()'], ['LIMITED' => '1']))->succeed();
    $this->assertSame([0, 'native'], [$this->countItems(), $this->lastStore()]);
    $this->assertStringNotContainsString('max_user_connections', $this->site->log('cron'));
  }

  /**
   * Tests that the tables are made where the default row format has short keys.
   */
  public function testShortKeys(): void {
    $this->requireMysql();
    $this->site->uninstall('drucron');
    $this->site->sql('SET GLOBAL innodb_default_row_format = compact');
    try {
      $this->site->install('drucron');
    }
    finally {
      $this->site->sql('SET GLOBAL innodb_default_row_format = dynamic');
    }
    $this->assertCronUses('native');
  }

}
