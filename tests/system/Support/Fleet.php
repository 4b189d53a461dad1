<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Support;

/**
 * Copies of the site, with its UUID, keys and caches: sites/NAME, at NAME.test.
 */
final class Fleet {

  /**
   * Drupal's root.
   */
  public readonly string $root;

  public function __construct(private readonly Site $site) {
    $this->root = "$site->directory/web";
  }

  /**
   * Makes copies, each in a database of its own or all in one under prefixes.
   */
  public function add(array $names, bool $prefixed = FALSE): void {
    $env = $this->site->env;
    if ($prefixed && $env['DB_KIND'] !== 'mariadb') {
      throw new \RuntimeException('Copies under prefixes need MySQL or MariaDB.');
    }
    // Not a require, so that a test can take the default site away.
    $settings = file_get_contents("$this->root/sites/default/settings.php");
    foreach ($names as $name) {
      if (!preg_match('/^[a-z][a-z\d]*$/D', $name) || file_exists("$this->root/sites/$name")) {
        throw new \RuntimeException("\"$name\" is taken, or is not a small letter followed by letters and digits.");
      }
      $place = [
        'database' => "$env[DB_NAME]_" . ($prefixed ? '_shared' : $name),
        'prefix' => $prefixed ? "{$name}_" : '',
      ];
      $this->copyDatabase(...$place);
      mkdir("$this->root/sites/.$name/files", recursive: TRUE);
      file_put_contents("$this->root/sites/.$name/place.json", json_encode($place));
      file_put_contents("$this->root/sites/.$name/settings.php", $settings . sprintf(<<<'PHP'
        $databases['default']['default'] = %s + $databases['default']['default'];
        $settings['trusted_host_patterns'][] = '\.test$';

        PHP, var_export($place, TRUE)));
      rename("$this->root/sites/.$name", "$this->root/sites/$name");
    }
    $this->writeAliases();
  }

  /**
   * Removes some copies, or all.
   */
  public function remove(?array $names = NULL): void {
    foreach ($names ?? $this->names() as $name) {
      ['database' => $database, 'prefix' => $prefix] = $this->place($name);
      (new Process(['rm', '-rf', "$this->root/sites/$name"]))->succeed();
      if ($this->site->env['DB_KIND'] === 'sqlite') {
        array_map(unlink(...), glob("$database{,-wal,-shm}", GLOB_BRACE));
      }
      elseif ($prefix === '') {
        $this->site->sql("DROP DATABASE IF EXISTS $database");
      }
      else {
        $tables = $this->site->column("SELECT CONCAT(table_schema, '.', table_name) FROM information_schema.tables WHERE table_schema = ? AND table_name LIKE ?", $database, "$name\\_%");
        $tables && $this->site->sql('DROP TABLE ' . implode(', ', $tables));
      }
    }
    $this->writeAliases();
  }

  /**
   * The names of the copies.
   */
  public function names(): array {
    return array_map(fn (string $file) => basename(dirname($file)), glob("$this->root/sites/*/place.json"));
  }

  /**
   * What a copy's table is called on the site's own connection to MySQL.
   */
  public function table(string $name, string $table): string {
    return implode('.', $this->place($name)) . $table;
  }

  /**
   * Adds items to a copy's queue "drucron_test:$queue", and wakes nobody.
   */
  public function enqueue(string $name, string $queue, mixed ...$payloads): void {
    foreach ($payloads as $payload) {
      $this->site->sql("INSERT INTO {$this->table($name, 'queue')} (name, data, expire, created) VALUES (?, ?, 0, ?)", "drucron_test:$queue", serialize($payload), time());
    }
  }

  /**
   * Adds PHP code to a copy's settings.php.
   */
  public function addSettings(string $name, string $code): void {
    file_put_contents("$this->root/sites/$name/settings.php", "$code;\n", FILE_APPEND);
  }

  /**
   * Runs PHP code on a booted copy, and gives its result.
   */
  public function evaluate(string $name, string $code): mixed {
    $process = new Process(["{$this->site->directory}/script", '-r', "echo json_encode((function () { $code; })())"], ['DRUCRON_URI' => "http://$name.test/"]);
    return json_decode($process->succeed(), TRUE, flags: JSON_THROW_ON_ERROR);
  }

  /**
   * A copy's database and prefix.
   */
  private function place(string $name): array {
    return json_decode(file_get_contents("$this->root/sites/$name/place.json"), TRUE);
  }

  /**
   * Copies all tables.
   */
  private function copyDatabase(string $database, string $prefix): void {
    $original = $this->site->env['DB_NAME'];
    $connection = $this->site->connect();
    if ($this->site->env['DB_KIND'] !== 'mariadb') {
      $connection->exec($this->site->env['DB_KIND'] === 'sqlite' ? "VACUUM INTO '$database'" : "CREATE DATABASE $database TEMPLATE $original");
      return;
    }
    // The anonymous user has the id 0.
    $connection->exec("SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO'; CREATE DATABASE IF NOT EXISTS $database CHARACTER SET utf8mb4");
    foreach ($connection->query('SHOW TABLES')->fetchAll(\PDO::FETCH_COLUMN) as $table) {
      $connection->exec("DROP TABLE IF EXISTS $database.`$prefix$table`");
      $connection->exec("CREATE TABLE $database.`$prefix$table` LIKE `$table`");
      $connection->exec("INSERT INTO $database.`$prefix$table` SELECT * FROM `$table`");
    }
  }

  /**
   * Writes sites.php, or removes it along with the last copy.
   */
  private function writeAliases(): void {
    $file = "$this->root/sites/sites.php";
    $names = $this->names();
    file_put_contents("$file.new", '<?php $sites = ' . var_export(array_combine(array_map(fn ($name) => "$name.test", $names), $names), TRUE) . ";\n");
    rename("$file.new", $file);
    $names || unlink($file);
  }

}
