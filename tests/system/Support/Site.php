<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Support;

use Drupal\drucron_test\Stage;
use GuzzleHttp\Client;
use GuzzleHttp\Cookie\CookieJar;

/**
 * The served site that tools/site has made, seen from outside.
 */
final class Site {

  public const MODULES = ['drucron_test', 'drucron_test_late'];

  /**
   * The variables of the site's env file.
   */
  public readonly array $env;

  /**
   * Directs the scripted hooks and workers.
   */
  public readonly Stage $stage;

  /**
   * What has been started since the last reset.
   *
   * @var \Drucron\Tests\System\Support\Process[]
   */
  private array $processes = [];

  public function __construct(public readonly string $directory) {
    preg_match_all("/^(\w+)='(.*)'$/m", file_get_contents("$directory/env"), $lines);
    $this->env = array_combine($lines[1], $lines[2]);
    $this->stage = new Stage("$directory/drucron_test");

    $file = "$directory/web/sites/default/settings.php";
    $line = 'foreach (glob("$app_root/../drucron_test/settings-*.php") as $test_settings) { require $test_settings; }';
    if (!str_contains(file_get_contents($file), $line)) {
      file_put_contents($file, "$line\n", FILE_APPEND);
    }
  }

  /**
   * Makes it a site on which cron has never run, with the default settings.
   */
  public function reset(): void {
    $this->stopProcesses();
    $this->stage->clear();
    $this->start('script', __DIR__ . '/reset.php', ...self::MODULES)->succeed();
  }

  /**
   * Kills what is still running.
   */
  public function stopProcesses(): void {
    array_map(fn (Process $process) => $process->killAll(), $this->processes);
    $this->processes = [];
  }

  /**
   * What the processes since the last reset have printed.
   */
  public function describeProcesses(): string {
    return implode("\n", array_map(fn (Process $process) => $process->describe(), $this->processes));
  }

  /**
   * Starts one of the site's commands: script, php, drush or dr.
   */
  public function start(string $command, string ...$arguments): Process {
    return $this->processes[] = new Process(["$this->directory/$command", ...$arguments]);
  }

  /**
   * Starts PHP code on the booted site. What it returns is printed as JSON.
   */
  public function startCode(string $code, mixed ...$arguments): Process {
    $arguments = var_export($arguments, TRUE);
    return $this->start('script', '-r', "echo json_encode((function (...\$args) { $code; })(...$arguments))");
  }

  /**
   * Runs PHP code, which finds the arguments in $args, and gives its result.
   */
  public function evaluate(string $code, mixed ...$arguments): mixed {
    return json_decode($this->startCode($code, ...$arguments)->succeed(), TRUE, flags: JSON_THROW_ON_ERROR);
  }

  /**
   * Starts the cron service. It prints "true" or "false".
   */
  public function startCron(): Process {
    return $this->startCode('return Drupal::service("cron")->run()');
  }

  /**
   * Starts it as a console's cron command does, also on a site that has none.
   */
  public function startCronCommand(): Process {
    return $this->startCode('
      $console = new Symfony\Component\Console\Application();
      $console->register("system:cron")->setCode(fn (): int => (int) !Drupal::service("cron")->run());
      $console->run(new Symfony\Component\Console\Input\StringInput("system:cron"))');
  }

  /**
   * Runs the cron service, and gives its return value.
   */
  public function cron(): bool {
    return json_decode($this->startCron()->succeed(), flags: JSON_THROW_ON_ERROR);
  }

  /**
   * Saves drucron.settings, options by job id, and Stage::setQueues().
   */
  public function configure(array $settings = [], array $jobs = [], ?array $queues = NULL): void {
    if ($queues !== NULL) {
      $this->stage->setQueues($queues);
    }
    $this->evaluate('
      Drupal::service("plugin.manager.queue_worker")->clearCachedDefinitions();
      Drupal::configFactory()->getEditable("drucron.settings")->merge($args[0])->save();
      foreach ($args[1] as $job => $options) {
        Drupal::service(Drupal\drucron\Job\JobSettings::class)->save($job, $options);
      }', $settings, $jobs);
  }

  /**
   * Adds PHP code to settings.php until the next reset.
   */
  public function addSettings(string $code): void {
    // A new name each time, which no opcode cache has seen.
    file_put_contents($this->stage->directory . '/settings-' . hrtime(TRUE) . '.php', "<?php $code;");
  }

  /**
   * Installs modules. A reset leaves them installed.
   */
  public function install(string ...$modules): void {
    if (!array_diff($modules, $this->column("SELECT name FROM key_value WHERE collection = 'system.schema'"))) {
      return;
    }
    $this->evaluate('Drupal::service("module_installer")->install($args)', ...$modules);
    $this->forgetContainers();
  }

  /**
   * Uninstalls modules.
   */
  public function uninstall(string ...$modules): void {
    $this->evaluate('Drupal::service("module_installer")->uninstall($args)', ...$modules);
    $this->forgetContainers();
  }

  /**
   * Drops the containers that were compiled under other settings too.
   */
  public function forgetContainers(): void {
    $this->sql('DELETE FROM cache_container');
  }

  /**
   * A new connection to the site's database.
   */
  public function connect(): \PDO {
    $env = $this->env;
    $dsn = match ($env['DB_KIND']) {
      'mariadb' => "mysql:unix_socket=$env[DB_SOCKET];dbname=$env[DB_NAME];charset=utf8mb4",
      'pgsql' => "pgsql:host=$env[DB_SOCKET];port=$env[DB_PORT];dbname=$env[DB_NAME]",
      'sqlite' => "sqlite:$env[DB_NAME]",
    };
    return new \PDO($dsn, $env['DB_USER'], $env['DB_PASSWORD'], [\PDO::ATTR_STRINGIFY_FETCHES => TRUE]);
  }

  /**
   * Runs a statement on a connection of its own, and gives rows of strings.
   */
  public function sql(string $sql, mixed ...$values): array {
    $statement = $this->connect()->prepare($sql);
    $statement->execute($values);
    $text = fn ($value) => is_resource($value) ? stream_get_contents($value) : $value;
    return array_map(fn ($row) => array_map($text, $row), $statement->columnCount() ? $statement->fetchAll(\PDO::FETCH_ASSOC) : []);
  }

  /**
   * The first column of a query.
   */
  public function column(string $sql, mixed ...$values): array {
    return array_map(current(...), $this->sql($sql, ...$values));
  }

  /**
   * The first value of a query, or NULL.
   */
  public function value(string $sql, mixed ...$values): ?string {
    return $this->column($sql, ...$values)[0] ?? NULL;
  }

  /**
   * Runs tools/db on the site's server: up, down, kill or restart.
   */
  public function database(string $action): void {
    (new Process([dirname(__DIR__, 3) . '/tools/db', $action, "$this->directory/db"]))->succeed();
  }

  /**
   * Adds items to the queue "drucron_test:$queue".
   */
  public function enqueue(string $queue, mixed ...$payloads): void {
    $database = $this->connect();
    $database->beginTransaction();
    $insert = $database->prepare('INSERT INTO queue (name, data, expire, created) VALUES (?, ?, 0, ?)');
    $insert->bindValue(1, "drucron_test:$queue");
    $insert->bindValue(3, time());
    foreach ($payloads as $payload) {
      $insert->bindValue(2, serialize($payload), \PDO::PARAM_LOB);
      $insert->execute();
    }
    $database->commit();
  }

  /**
   * The expire value of each item left in "drucron_test:$queue", by its id.
   */
  public function items(string $queue): array {
    $items = [];
    foreach ($this->sql('SELECT data, expire FROM queue WHERE name = ? ORDER BY item_id', "drucron_test:$queue") as $row) {
      $payload = @unserialize($row['data'], ['allowed_classes' => FALSE]);
      $items[is_array($payload) ? $payload['id'] : ($payload ?: $row['data'])] = (int) $row['expire'];
    }
    return $items;
  }

  /**
   * The value of system.cron_last.
   */
  public function cronLast(): ?int {
    $value = $this->value("SELECT value FROM key_value WHERE collection = 'state' AND name = 'system.cron_last'");
    return $value === NULL ? NULL : unserialize($value, ['allowed_classes' => FALSE]);
  }

  /**
   * The log of one channel or of all, as plain text, an entry a line.
   */
  public function log(string $channel = '%'): string {
    $text = '';
    foreach ($this->sql('SELECT message, variables FROM watchdog WHERE type LIKE ? ORDER BY wid', $channel) as $row) {
      $variables = (array) @unserialize($row['variables'], ['allowed_classes' => FALSE]);
      $text .= strtr($row['message'], array_filter($variables, is_scalar(...))) . "\n";
    }
    return $text;
  }

  /**
   * An anonymous HTTP client, which keeps cookies and throws on no status.
   */
  public function http(): Client {
    return new Client([
      'base_uri' => $this->env['SITE_URL'],
      'cookies' => new CookieJar(),
      'http_errors' => FALSE,
      'proxy' => '',
      'timeout' => Wait::PATIENCE,
    ]);
  }

  /**
   * An HTTP client that is logged in as the administrator.
   */
  public function admin(): Client {
    $client = $this->http();
    $client->post('/user/login', [
      'form_params' => ['form_id' => 'user_login_form', 'name' => 'admin', 'pass' => $this->env['SITE_ADMIN_PASSWORD']],
    ]);
    return $client;
  }

  /**
   * The path that runs cron.
   */
  public function cronPath(): string {
    return '/cron/' . $this->evaluate('return Drupal::state()->get("system.cron_key")');
  }

}
