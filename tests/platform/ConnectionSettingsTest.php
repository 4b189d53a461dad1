<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\PlatformTestCase;

/**
 * However the site reaches MySQL, the extension reaches it the same way.
 */
final class ConnectionSettingsTest extends PlatformTestCase {

  private const MYSQLI = [
    'driver' => 'mysqli',
    'namespace' => 'Drupal\mysqli\Driver\Database\mysqli',
    'autoload' => 'core/modules/mysqli/src/Driver/Database/mysqli/',
    'dependencies' => ['mysql' => ['namespace' => 'Drupal\mysql', 'autoload' => 'core/modules/mysql/src/']],
  ];

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->requireMysql();
  }

  /**
   * {@inheritdoc}
   */
  protected function tearDown(): void {
    array_map(unlink(...), glob("{$this->site->directory}/php.d/socket.ini"));
    parent::tearDown();
  }

  /**
   * Tests that a socket wins over a host and a port.
   */
  public function testSocket(): void {
    $this->useDatabase($this->tcp());
    $this->useDatabase(['unix_socket' => $this->site->env['DB_SOCKET']]);
    $this->assertReachedBy('socket');
  }

  /**
   * Tests each way of writing a TCP address.
   */
  public function testTcp(): void {
    $port = $this->site->env['DB_PORT'];
    foreach ([[], ['port' => $port], ['host' => "127.0.0.1:$port", 'port' => ''], ['host' => "localhost:$port"]] as $options) {
      $this->useDatabase($options + $this->tcp());
      $this->assertReachedBy('tcp');
    }
  }

  /**
   * Tests that "localhost" means PHP's socket, whatever the port.
   */
  public function testLocalhost(): void {
    $this->setDefaultSocket('pdo_mysql');
    $this->useDatabase(['host' => 'localhost', 'port' => $this->site->env['DB_PORT'], 'unix_socket' => NULL]);
    $this->assertReachedBy('socket');
  }

  /**
   * Tests the mysqli driver, for which a socket counts only with "localhost".
   */
  public function testMysqli(): void {
    if (!is_dir("{$this->site->directory}/web/core/modules/mysqli")) {
      $this->markTestSkipped('This Drupal has no mysqli driver.');
    }
    if (!extension_loaded('mysqli')) {
      $this->markTestSkipped('This PHP has no mysqli.');
    }
    $this->site->install('mysqli');
    $this->useDatabase(self::MYSQLI);
    $this->assertSame('mysqli', $this->site->evaluate('return Drupal::database()->getClientConnection()::class'));
    $this->assertReachedBy('socket');

    $this->useDatabase(['host' => 'p:127.0.0.1', 'port' => $this->site->env['DB_PORT']]);
    $this->assertReachedBy('tcp');

    $this->setDefaultSocket('mysqli');
    $this->useDatabase(['host' => 'localhost', 'unix_socket' => NULL]);
    $this->assertReachedBy('socket');
  }

  /**
   * Tests that init commands run, and cannot upset the extension's SQL.
   */
  public function testInitCommands(): void {
    $this->useDatabase([
      'isolation_level' => 'repeatable read',
      'init_commands' => [
        'sql_mode' => "SET sql_mode = 'ANSI,TRADITIONAL,NO_BACKSLASH_ESCAPES'",
        'zone' => "SET time_zone = '+05:30'",
        'marker' => 'SET @from_settings = 1, sql_big_selects = 0',
      ],
      'pdo' => [constant(PHP_VERSION_ID >= 80400 ? 'Pdo\Mysql::ATTR_INIT_COMMAND' : 'PDO::MYSQL_ATTR_INIT_COMMAND') => 'SET @from_pdo = 2'],
    ]);
    $this->assertCronUses('native');
    $this->assertSame(['1', '2', '+05:30'], $this->selectNatively('SELECT @from_settings, @from_pdo, @@time_zone'));

    $isolation = "SHOW SESSION VARIABLES WHERE variable_name IN ('tx_isolation', 'transaction_isolation')";
    $this->assertSame('REPEATABLE-READ', $this->selectNatively($isolation)[1]);
    $this->useDatabase(['isolation_level' => 'READ COMMITTED']);
    $this->assertSame('READ-COMMITTED', $this->selectNatively($isolation)[1]);
  }

  /**
   * Tests a user with Drupal's usual grants, who also rescues a killed run.
   */
  public function testUsualGrants(): void {
    $this->useDatabase($this->createUser('usual', "it's; \"odd\" \\ é") + $this->tcp());
    $this->site->configure(['dead_after' => '1s']);
    $this->createItems([['id' => 'victim', 'do' => 'kill', 'times' => 1]]);
    $this->assertSame(128 + SIGKILL, $this->site->startCron()->wait());
    $this->awaitEmptyQueue();
    $this->assertSame(['victim', 'victim'], $this->stage->started('queue:'));
    $this->assertCronUses('native');
  }

  /**
   * Tests a server that allows the user one connection.
   */
  public function testNoSecondConnection(): void {
    $this->useDatabase($this->createUser('lonely', 'secret', 'WITH MAX_USER_CONNECTIONS 1'));
    $this->assertCronUses('portable');
  }

  /**
   * Tests that two sites in one database share neither locks nor items.
   */
  public function testPrefixes(): void {
    $database = $this->site->connect();
    $database->exec("SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO'");
    foreach ($this->site->column('SHOW TABLES') as $table) {
      $database->exec("CREATE TABLE `two_$table` LIKE `$table`");
      $database->exec("INSERT INTO `two_$table` SELECT * FROM `$table`");
    }
    $this->site->enqueue('a', ['id' => 'first site', 'do' => 'wait go'], 'behind it');
    $first = $this->site->startCron();
    $this->awaitStart('first site');

    $this->useDatabase(['prefix' => 'two_']);
    $this->assertCronUses('native');
    $this->assertCount(2, $this->site->items('a'));
    $this->assertNull($this->site->cronLast());

    $this->stage->cue('go');
    $this->assertSame('true', $first->succeed());
    $this->assertSame(['first site', 'behind it'], $this->stage->started('queue:'));
    $database->exec('DROP TABLE ' . implode(', ', $this->site->column("SHOW TABLES LIKE 'two\_%'")));
  }

  /**
   * Asserts that cron runs natively, by "socket" or by "tcp".
   */
  private function assertReachedBy(string $transport): void {
    $this->assertCronUses('native');
    $this->assertStringEndsWith($transport === 'socket' ? '@localhost' : '@127.0.0.1', $this->selectNatively('SELECT USER()')[0]);
  }

  /**
   * Makes the site's server the one that a PHP extension means by "localhost".
   */
  private function setDefaultSocket(string $extension): void {
    file_put_contents("{$this->site->directory}/php.d/socket.ini", "$extension.default_socket = \"{$this->site->env['DB_SOCKET']}\"\n");
  }

}
