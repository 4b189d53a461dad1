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

  private const TLS_ATTRIBUTES = [
    'ca' => 'SSL_CA',
    'caPath' => 'SSL_CAPATH',
    'certificate' => 'SSL_CERT',
    'key' => 'SSL_KEY',
    'cipher' => 'SSL_CIPHER',
  ];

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
    private readonly ConnectionKeeper $keeper,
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
   * Lets the connection go, which closes it unless a run still has it.
   */
  public function release(): void {
    $this->connection = NULL;
  }

  /**
   * Why the last call to get() gave NULL.
   */
  public function problem(): ?string {
    return $this->problem;
  }

  /**
   * Text that tells this site's database from a copy, which has the same rows.
   */
  public function site(): string {
    return self::siteOf($this->database);
  }

  /**
   * The same, for a connection.
   */
  public static function siteOf(DrupalConnection $database): string {
    $options = $database->getConnectionOptions();
    $name = (string) ($options['database'] ?? '');
    $name = $database->databaseType() === 'sqlite' ? realpath($name) : $name;
    $address = [$options['unix_socket'] ?? '', $options['host'] ?? '', $options['port'] ?? ''];
    return md5(implode('|', [...$address, $name, $database->getPrefix()]));
  }

  /**
   * A connection that is yet to be tried.
   *
   * @phpstan-param array<string, mixed> $arguments
   */
  public static function open(#[\SensitiveParameter] array $arguments): Connection {
    return new Connection(...['tls' => $arguments['tls'] === NULL ? NULL : new Tls(...$arguments['tls'])] + $arguments);
  }

  /**
   * Connects, or returns why it cannot.
   */
  private function connect(bool $isLastTry = FALSE): ?string {
    // First, as it waits for a server that is restarting.
    $expected = $this->keeper->retrying(fn (): mixed => $this->database->query(self::IDENTITY)->fetchField());
    try {
      $connection = self::open($this->arguments());
      $identity = $connection->select(self::IDENTITY)[0][0];
    }
    catch (DatabaseException | \ValueError | \TypeError $e) {
      // One bad moment must not cost a whole run its heartbeat.
      return $isLastTry ? "The extension cannot connect to the database: {$e->getMessage()}." : $this->connect(TRUE);
    }
    if ($identity !== $expected) {
      return "The extension's connection reaches another server or database than Drupal's.";
    }
    $this->connection = $connection;
    return NULL;
  }

  /**
   * What open() takes. It mirrors what Drupal's drivers do with the options.
   *
   * @phpstan-return array<string, mixed>
   */
  public function arguments(): array {
    $options = $this->database->getConnectionOptions();
    $isPdo = $this->database->getClientConnection() instanceof \PDO;
    $attributes = $isPdo ? $options['pdo'] ?? [] : [];
    $tls = $attributes ? self::tls($attributes) : NULL;
    if ($tls === NULL && $this->driverEncrypts()) {
      throw new \ValueError("Drupal's connection is encrypted by settings that drucron does not know");
    }
    $address = self::address($options, $isPdo);

    return [
      'database' => (string) ($options['database'] ?? ''),
      'username' => (string) ($options['username'] ?? ''),
      'password' => (string) ($options['password'] ?? ''),
      'host' => $address['host'] ?? 'localhost',
      'port' => $address['port'] ?? 3306,
      'socket' => $address['socket'] ?? NULL,
      'prefix' => $this->database->getPrefix(),
      // The driver has added its own, the isolation level among them.
      'initCommands' => array_filter([
        $attributes ? $attributes[self::pdoAttribute('INIT_COMMAND')] ?? NULL : NULL,
        ...array_values($options['init_commands'] ?? []),
      ]),
      'tls' => $tls === NULL ? NULL : get_object_vars($tls),
      'retryFor' => $this->thresholds->seconds('retry_for'),
    ];
  }

  /**
   * Where PHP's drivers look for the server.
   *
   * @phpstan-param array<string, mixed> $options
   * @phpstan-return array{socket?: string, host?: string, port?: int}
   */
  private static function address(#[\SensitiveParameter] array $options, bool $isPdo): array {
    $host = (string) ($options['host'] ?? '');
    $host = match ($isPdo) {
      TRUE => isset($options['unix_socket']) ? '' : $host,
      // The prefix asks mysqli for a persistent connection.
      FALSE => preg_replace('/^p:/i', '', $host),
    } ?: 'localhost';
    if (strtolower($host) === 'localhost' && PHP_OS_FAMILY !== 'Windows') {
      return ['socket' => ($options['unix_socket'] ?? '') ?: ini_get($isPdo ? 'pdo_mysql.default_socket' : 'mysqli.default_socket') ?: '/tmp/mysql.sock'];
    }
    // A port in the host wins, and makes even "localhost" mean TCP.
    preg_match('/^(?|\[(.+)\]|([^:]+))(?::(\d+))?$/D', $host, $parts);
    return ['host' => $parts[1] ?? $host, 'port' => (int) ($parts[2] ?? $options['port'] ?? 0) ?: 3306];
  }

  /**
   * The encryption that PDO uses with these attributes, if any.
   *
   * @phpstan-param array<int, mixed> $attributes
   */
  private static function tls(#[\SensitiveParameter] array $attributes): ?Tls {
    $given = [];
    foreach (self::TLS_ATTRIBUTES as $name => $attribute) {
      // Even an empty value turns encryption on.
      if (array_key_exists(self::pdoAttribute($attribute), $attributes)) {
        $value = (string) $attributes[self::pdoAttribute($attribute)];
        // A job may change the folder before the connection is opened again.
        $given[$name] = $value === '' ? NULL : ($name === 'cipher' ? $value : (realpath($value) ?: $value));
      }
    }
    if (!$given) {
      return NULL;
    }
    if (!isset($given['ca']) && !isset($given['caPath'])) {
      $defaults = openssl_get_cert_locations();
      $given['ca'] = realpath($defaults['ini_cafile'] ?: getenv($defaults['default_cert_file_env']) ?: $defaults['default_cert_file']) ?: NULL;
      $given['caPath'] = $defaults['ini_capath'] ?: NULL;
    }
    return new Tls(...$given, verify: (bool) ($attributes[self::pdoAttribute('SSL_VERIFY_SERVER_CERT')] ?? TRUE));
  }

  /**
   * Whether another module's driver has turned on encryption in its own way.
   *
   * Core's drivers are not asked: behind a proxy, the answer is the proxy's.
   */
  private function driverEncrypts(): bool {
    return !in_array($this->database->getProvider(), ['core', 'mysql', 'mysqli'], TRUE)
      && $this->database->query("SHOW SESSION STATUS LIKE 'Ssl_cipher'")->fetchField(1);
  }

  /**
   * The number of a MySQL attribute of PDO, which moved in PHP 8.4.
   */
  private static function pdoAttribute(string $name): int {
    return constant(PHP_VERSION_ID >= 80400 ? "Pdo\\Mysql::ATTR_$name" : "PDO::MYSQL_ATTR_$name");
  }

}
