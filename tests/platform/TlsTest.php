<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Connection;
use Drucron\DatabaseException;
use Drucron\Tests\System\Support\PlatformTestCase;
use Drucron\Tests\System\Support\Process;
use Drucron\Tls;

/**
 * The extension's connection is as safe as Drupal's, or is not used.
 */
final class TlsTest extends PlatformTestCase {

  /**
   * A loopback address that Connector/C 3.4 does not exempt from name checks.
   */
  private const HOST = '127.0.0.2';

  private const CIPHER = "SHOW SESSION STATUS LIKE 'Ssl_cipher'";

  /**
   * Where the keys and certificates are.
   */
  private static string $folder;

  /**
   * Whether the server has been restarted with the test's certificate.
   */
  private static bool $serverHasTls = FALSE;

  /**
   * {@inheritdoc}
   */
  public static function setUpBeforeClass(): void {
    self::$folder = getenv('DRUCRON_SITE') . '/tls';
    if (!is_dir(self::$folder)) {
      mkdir(self::$folder);
    }
    self::issue('ca');
    self::issue('other-ca');
    self::issue('right', 'ca', 'IP:127.0.0.1,IP:' . self::HOST);
    self::issue('wrong-name', 'ca', 'DNS:elsewhere.invalid');
    self::issue('wrong-issuer', 'other-ca', 'IP:127.0.0.1,IP:' . self::HOST);
    self::issue('client', 'ca', 'DNS:client.invalid');
    // MySQL does not show a certificate that it does not trust itself.
    file_put_contents(self::$folder . '/both.pem', array_map(file_get_contents(...), glob(self::$folder . '/*ca.pem')));
  }

  /**
   * {@inheritdoc}
   */
  public static function tearDownAfterClass(): void {
    if (is_file(self::$folder . '/server.pem')) {
      self::restartServer();
    }
  }

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->requireMysql();
    if (!self::$serverHasTls) {
      self::install('right');
      $folder = self::$folder;
      self::restartServer('--bind-address=' . self::HOST, "--ssl-ca=$folder/both.pem", "--ssl-cert=$folder/server.pem", "--ssl-key=$folder/server.key");
      self::$serverHasTls = TRUE;
    }
    $this->present('right');
    $this->useDatabase(['host' => self::HOST] + $this->tcp());
  }

  /**
   * Tests a CA, and a user who needs a client certificate.
   */
  public function testClientCertificate(): void {
    $this->useDatabase($this->createUser('certified', 'secret', 'REQUIRE X509'));
    $this->useTls(['CA' => '../tls/ca.pem', 'CERT' => '../tls/client.pem', 'KEY' => '../tls/client.key']);
    // The heartbeat connects later, from wherever a job has left the process.
    $this->site->configure(['dead_after' => '1s']);
    $this->stage->setHook('drucron_test_cron', [
      'php chdir("/")',
      'sleep 1.5',
      'php chdir(DRUPAL_ROOT); return Drupal::database()->query("SELECT MAX(heartbeat) FROM {drucron_owner}")->fetchField()',
    ]);
    $this->assertCronUses('native');
    $this->assertSame(['1'], $this->stage->notes());
  }

  /**
   * Tests the ways in which sites ask for encryption without verification.
   */
  public function testUnverified(): void {
    $this->assertSame('', $this->selectNatively(self::CIPHER)[1]);
    $this->present('wrong-issuer');
    foreach (['', TRUE, '/dev/null', self::$folder . '/ca.pem'] as $ca) {
      $this->useTls(['CA' => $ca, 'VERIFY_SERVER_CERT' => FALSE]);
      $this->assertNotSame('', $this->selectNatively(self::CIPHER)[1], var_export($ca, TRUE));
    }
    $this->assertCronUses('native');
  }

  /**
   * Tests that without a CA of its own the connection trusts what PHP trusts.
   */
  public function testDefaultTrust(): void {
    $this->useTls(['CIPHER' => 'HIGH']);
    putenv('SSL_CERT_FILE=' . self::$folder . '/ca.pem');
    try {
      $this->assertCronUses('native');
      $this->assertCronUses('portable', $this->presentOnceConnected('wrong-issuer'));
    }
    finally {
      putenv('SSL_CERT_FILE');
    }
  }

  /**
   * Tests a server whose certificate goes wrong once Drupal has connected.
   */
  public function testWrongCertificate(): void {
    $this->useTls(['CA' => self::$folder . '/ca.pem']);
    foreach (['wrong-issuer', 'wrong-name'] as $certificate) {
      $this->assertCronUses('native');
      $this->assertCronUses('portable', $this->presentOnceConnected($certificate));
      $this->present('right');
    }
  }

  /**
   * Tests another module's driver, which encrypts by settings of its own.
   */
  public function testOtherDriver(): void {
    $this->useDatabase([
      'driver' => 'encrypting',
      'namespace' => 'Drupal\drucron_platform_test\Driver\Database\encrypting',
      'autoload' => 'modules/contrib/drucron/tests/modules/drucron_platform_test/src/Driver/Database/encrypting/',
      'dependencies' => ['mysql' => ['namespace' => 'Drupal\mysql', 'autoload' => 'core/modules/mysql/src/']],
    ]);
    $this->assertCronUses('native');
    $this->useDatabase(['trusted' => self::$folder . '/ca.pem']);
    $this->assertCronUses('portable');
  }

  /**
   * Tests a wrong name on a socket and at 127.0.0.1, where libraries go easy.
   */
  public function testWrongNameOfLocalServer(): void {
    $folder = self::$folder;
    self::restartServer("--ssl-cert=$folder/wrong-name.pem", "--ssl-key=$folder/wrong-name.key");
    self::$serverHasTls = FALSE;
    foreach ([['host' => '127.0.0.1'], ['socket' => $this->site->env['DB_SOCKET']]] as $address) {
      $this->assertSame([['1']], $this->selectOne($address, new Tls(verify: FALSE)));
      $this->assertRefused($address, new Tls("$folder/ca.pem"));
    }
  }

  /**
   * Tests a server without TLS, which Drupal would refuse as well.
   */
  public function testServerWithoutTls(): void {
    self::restartServer('--bind-address=' . self::HOST, $this->isMariaDb() ? '--skip-ssl' : '--tls-version=');
    self::$serverHasTls = FALSE;
    $address = ['host' => self::HOST];
    $this->assertSame([['1']], $this->selectOne($address, NULL));
    $this->assertRefused($address, new Tls(self::$folder . '/ca.pem'));
    $this->assertRefused($address, new Tls(verify: FALSE));
  }

  /**
   * Runs a query on a connection of the extension, with no Drupal.
   */
  private function selectOne(array $address, ?Tls $tls): array {
    $env = $this->site->env;
    $options = $address + ['port' => (int) $env['DB_PORT'], 'tls' => $tls];
    return (new Connection($env['DB_NAME'], $env['DB_USER'], $env['DB_PASSWORD'], ...$options))->select('SELECT 1');
  }

  /**
   * Asserts that such a connection fails, and says that TLS is why.
   */
  private function assertRefused(array $address, Tls $tls): void {
    try {
      $this->selectOne($address, $tls);
      $this->fail('It connected to ' . current($address));
    }
    catch (DatabaseException $e) {
      $this->assertMatchesRegularExpression('/SSL|TLS/', $e->getMessage());
    }
  }

  /**
   * Sets PDO's attributes, named without their common start.
   */
  private function useTls(array $attributes): void {
    $numbers = array_map(fn ($name) => constant((PHP_VERSION_ID >= 80400 ? 'Pdo\Mysql::ATTR_SSL_' : 'PDO::MYSQL_ATTR_SSL_') . $name), array_keys($attributes));
    $this->useDatabase(['pdo' => array_combine($numbers, $attributes)]);
  }

  /**
   * Has the running server show a certificate to new connections.
   */
  private function present(string $certificate): void {
    self::install($certificate);
    $this->site->sql($this->reloadStatement());
  }

  /**
   * Gives the code that does the same on the site's open connection.
   */
  private function presentOnceConnected(string $certificate): string {
    self::install($certificate);
    return "Drupal::database()->query('{$this->reloadStatement()}')";
  }

  /**
   * What makes the server read its certificate again.
   */
  private function reloadStatement(): string {
    return $this->isMariaDb() ? 'FLUSH SSL' : 'ALTER INSTANCE RELOAD TLS';
  }

  /**
   * Whether the server is MariaDB, as opposed to MySQL.
   */
  private function isMariaDb(): bool {
    return str_contains($this->site->value('SELECT VERSION()'), 'MariaDB');
  }

  /**
   * Puts a certificate where the server reads it.
   */
  private static function install(string $certificate): void {
    foreach (['pem', 'key'] as $kind) {
      copy(self::$folder . "/$certificate.$kind", self::$folder . "/server.$kind");
    }
  }

  /**
   * Restarts the site's server with these options and no others.
   */
  private static function restartServer(string ...$options): void {
    $command = [dirname(__DIR__, 2) . '/tools/db', 'restart', getenv('DRUCRON_SITE') . '/db'];
    (new Process(['env', 'DRUCRON_DB_OPTIONS=' . implode(' ', $options), ...$command]))->succeed();
  }

  /**
   * Makes a key and a certificate: a CA's, or one for the given names.
   */
  private static function issue(string $name, ?string $issuer = NULL, string $names = ''): void {
    $folder = self::$folder;
    $signing = ['-CA', "$folder/$issuer.pem", '-CAkey', "$folder/$issuer.key"];
    $extensions = ['-addext', 'basicConstraints=CA:FALSE', '-addext', "subjectAltName=$names"];
    (new Process([
      ...explode(' ', 'openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256'),
      ...['-subj', "/CN=$name", '-keyout', "$folder/$name.key", '-out', "$folder/$name.pem"],
      ...($issuer ? [...$signing, ...$extensions] : []),
    ]))->succeed();
  }

}
