<?php

declare(strict_types=1);

namespace Drucron\Tools;

/**
 * The site in DRUCRON_SITE, from outside Drupal.
 */
final class Site {

  /**
   * Its folder.
   */
  public readonly string $dir;

  /**
   * The variables of its env file.
   */
  public readonly array $env;

  /**
   * The connection, while there is one.
   */
  private ?\PDO $connection = NULL;

  /**
   * The processes that were started.
   *
   * @var list<\Drucron\Tools\Process>
   */
  private array $processes = [];

  public function __construct() {
    $this->dir = (string) getenv('DRUCRON_SITE');
    $this->env = parse_ini_file("$this->dir/env");
    // Sessions of their own do not get the terminal's signals.
    pcntl_async_signals(TRUE);
    pcntl_signal(SIGINT, fn () => exit(130));
    pcntl_signal(SIGTERM, fn () => exit(143));
    register_shutdown_function($this->stopProcesses(...));
  }

  /**
   * Ends the processes that were started.
   */
  public function stopProcesses(): void {
    array_map(fn (Process $process) => $process->stop(0), $this->processes);
  }

  /**
   * A new connection, by default straight to the server.
   */
  public function connect(?int $port = NULL): \PDO {
    $port ??= $this->env['DB_PORT'];
    $driver = $this->env['DB_KIND'] === 'pgsql' ? 'pgsql' : 'mysql';
    return new \PDO("$driver:host=127.0.0.1;port=$port;dbname={$this->env['DB_NAME']}", $this->env['DB_USER'], $this->env['DB_PASSWORD']);
  }

  /**
   * Runs a statement.
   */
  public function query(string $sql, array $values = []): \PDOStatement {
    $statement = ($this->connection ??= $this->connect())->prepare($sql);
    $statement->execute($values);
    return $statement;
  }

  /**
   * Runs tools/db on the site's server.
   */
  public function server(string $action): void {
    $this->connection = NULL;
    $this->run([dirname(__DIR__, 2) . '/db', $action, "$this->dir/db"]);
  }

  /**
   * How many items there are in all queues.
   */
  public function backlog(): int {
    return (int) $this->query('SELECT COUNT(*) FROM queue')->fetchColumn();
  }

  /**
   * How many statements the server has had.
   */
  public function statements(): int {
    return (int) $this->query("SHOW GLOBAL STATUS LIKE 'Questions'")->fetch()[1];
  }

  /**
   * Adds an item to load:q0 for each payload.
   */
  public function enqueue(array $payloads, int $expire = 0): void {
    foreach (array_chunk($payloads, 5000) as $chunk) {
      $row = sprintf("('load:q0', ?, %d, %d)", $expire, time());
      $this->query('INSERT INTO queue (name, data, expire, created) VALUES ' . implode(',', array_fill(0, count($chunk), $row)), array_map(serialize(...), $chunk));
    }
  }

  /**
   * Sets the load queues' cron times, and drucron's configuration.
   */
  public function configure(array $cronTimes, array $jobs = [], array $settings = []): void {
    $this->run(["$this->dir/script", __DIR__ . '/configure.php', json_encode([$cronTimes, $jobs, $settings])]);
  }

  /**
   * Runs a command to its end, and returns its output.
   */
  public function run(array $command, int $worstStatus = 0): string {
    // Not a pipe, which a server that the command starts could keep open.
    $output = tmpfile();
    $status = proc_close(proc_open($command, [1 => $output], $pipes));
    rewind($output);
    return $status >= 0 && $status <= $worstStatus ? stream_get_contents($output) : throw new \RuntimeException(implode(' ', $command) . " ended with status $status.");
  }

  /**
   * Starts a command in the background.
   */
  public function start(array $command): Process {
    $this->processes = array_filter($this->processes, fn (Process $process): bool => $process->isRunning() || $process->tree());
    return $this->processes[] = new Process($command, "$this->dir/load.log");
  }

  /**
   * Starts one of drucron's commands in the background.
   */
  public function startCommand(string ...$arguments): Process {
    return $this->start($this->command(...$arguments));
  }

  /**
   * The command line of one of drucron's commands.
   */
  public function command(string ...$arguments): array {
    $console = ["$this->dir/php", dirname(__DIR__, 3) . '/drupal/bin/drucron', "--root=$this->dir/web"];
    return [...$console, '--uri=http://localhost', ...$arguments];
  }

}
