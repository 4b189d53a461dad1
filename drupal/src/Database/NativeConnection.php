<?php

declare(strict_types=1);

namespace Drupal\drucron\Database;

use Drucron\Connection;
use Drucron\DatabaseException;
use Drucron\Tls;
use Drupal\Core\Database\Connection as DrupalConnection;
use Drupal\drucron\Thresholds;

/**
 * The extension's own connection, made from the site's database settings.
 */
final class NativeConnection {

  private const IDENTITY = "SELECT CONCAT_WS('|', @@hostname, @@port, @@server_id, HEX(@@datadir), HEX(DATABASE()))";

  /**
   * The connection, once it is known to reach Drupal's database.
   */
  private ?Connection $connection = NULL;

  /**
   * Why the last attempt gave none.
   */
  private ?string $problem = NULL;

  public function __construct(
    private readonly DrupalConnection $database,
    private readonly Thresholds $thresholds,
  ) {}

  /**
   * The connection, or NULL where there can be none. Needs the extension.
   */
  public function get(): ?Connection {
    $this->problem = match (TRUE) {
      $this->database->databaseType() !== 'mysql' => "The site's database is not MySQL or MariaDB.",
      !$this->thresholds->allowsNative() => 'The setting "native" is off.',
      default => $this->connection === NULL ? $this->connect() : NULL,
    };
    return $this->problem === NULL ? $this->connection : NULL;
  }

  /**
   * Why the last call to get() gave NULL.
   */
  public function problem(): ?string {
    return $this->problem;
  }

  /**
   * Connects, or returns why it cannot.
   */
  private function connect(): ?string {
    try {
      $connection = $this->fromOptions($this->database->getConnectionOptions());
      $identity = $connection->select(self::IDENTITY)[0][0];
    }
    catch (DatabaseException | \ValueError | \TypeError $e) {
      return "The extension cannot connect to the database: {$e->getMessage()}.";
    }
    if ($identity !== $this->database->query(self::IDENTITY)->fetchField()) {
      return "The extension's connection reaches another server or database than Drupal's.";
    }
    $this->connection = $connection;
    return NULL;
  }

  /**
   * Mirrors what Drupal's drivers do with the options.
   *
   * @phpstan-param array<string, mixed> $options
   */
  private function fromOptions(#[\SensitiveParameter] array $options): Connection {
    $host = (string) ($options['host'] ?? '');
    $port = (int) ($options['port'] ?? 0) ?: 3306;
    // PHP's driver also takes "host:port", and wants brackets around IPv6.
    if (preg_match('/^(?|\[(.+)\]|([^:]+))(?::(\d+))?$/D', $host, $parts)) {
      [$host, $port] = [$parts[1], (int) ($parts[2] ?? $port)];
    }
    $isPdo = $this->database->getClientConnection() instanceof \PDO;
    $socket = $options['unix_socket'] ?? NULL;
    if (!$socket && in_array(strtolower($host), ['', 'localhost'], TRUE)) {
      $socket = ini_get($isPdo ? 'pdo_mysql.default_socket' : 'mysqli.default_socket') ?: '/tmp/mysql.sock';
    }
    $attribute = fn (string $name): mixed => $isPdo ? $options['pdo'][self::pdoAttribute($name)] ?? NULL : NULL;
    $files = array_map(fn (string $name): ?string => (string) $attribute($name) ?: NULL, [
      'ca' => 'SSL_CA',
      'caPath' => 'SSL_CAPATH',
      'certificate' => 'SSL_CERT',
      'key' => 'SSL_KEY',
      'cipher' => 'SSL_CIPHER',
    ]);

    return new Connection(
      database: (string) ($options['database'] ?? ''),
      username: (string) ($options['username'] ?? ''),
      password: (string) ($options['password'] ?? ''),
      host: $host,
      port: $port,
      socket: $socket ?: NULL,
      prefix: $this->database->getPrefix(),
      // The driver has added its own, the isolation level among them.
      initCommands: array_filter([$attribute('INIT_COMMAND'), ...array_values($options['init_commands'] ?? [])]),
      tls: array_filter($files) ? new Tls(...$files, verify: (bool) ($attribute('SSL_VERIFY_SERVER_CERT') ?? TRUE)) : NULL,
      retryFor: $this->thresholds->seconds('retry_for'),
    );
  }

  /**
   * The number of a MySQL attribute of PDO, which moved in PHP 8.4.
   */
  private static function pdoAttribute(string $name): int {
    return constant(PHP_VERSION_ID >= 80400 ? "Pdo\\Mysql::ATTR_$name" : "PDO::MYSQL_ATTR_$name");
  }

}
