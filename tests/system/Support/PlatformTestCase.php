<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Support;

/**
 * A test that changes the site's database settings, its server or its backends.
 */
abstract class PlatformTestCase extends JobCommandTestCase {

  /**
   * The queue of the scripted worker.
   */
  protected const QUEUE = 'drucron_test:a';

  /**
   * Changes the site's database settings. NULL removes one.
   */
  protected function useDatabase(array $options): void {
    $this->site->addSettings('$databases["default"]["default"] = array_filter(' . var_export($options, TRUE)
      . ' + $databases["default"]["default"], fn ($value) => $value !== NULL)');
  }

  /**
   * The settings that reach the server by TCP.
   */
  protected function tcp(): array {
    return ['unix_socket' => NULL, 'host' => '127.0.0.1', 'port' => (int) $this->site->env['DB_PORT']];
  }

  /**
   * Moves the site's queues and locks to an empty Redis.
   */
  protected function useRedis(): \Redis {
    $this->site->install('drucron_platform_test');
    $this->site->addSettings('
      $settings["queue_default"] = "queue.platform_redis";
      $settings["container_yamls"][] = "modules/contrib/drucron/tests/modules/drucron_platform_test/redis-lock.services.yml"');
    $redis = new \Redis();
    $redis->connect(getenv('DRUCRON_TEST_REDIS'));
    $redis->flushAll();
    return $redis;
  }

  /**
   * Makes a database user with only what Drupal's install guide asks for.
   */
  protected function createUser(string $name, string $password, string $requirement = ''): array {
    $database = $this->site->connect();
    $database->exec("DROP USER IF EXISTS $name");
    $database->exec("CREATE USER $name IDENTIFIED BY {$database->quote($password)} $requirement");
    $database->exec("GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, INDEX, ALTER, CREATE TEMPORARY TABLES ON {$this->site->env['DB_NAME']}.* TO $name");
    return ['username' => $name, 'password' => $password];
  }

  /**
   * Adds items through whatever queue and database the site has now.
   */
  protected function createItems(array $payloads): void {
    $this->site->evaluate('array_map(Drupal::queue($args[0])->createItem(...), $args[1])', self::QUEUE, $payloads);
  }

  /**
   * An item that takes a lock, and the first time is killed while it has it.
   */
  protected static function killedWithLock(): array {
    return [
      'id' => 'killed',
      'do' => [
        'php Drupal::lock()->acquire("import", 600) || throw new Exception("Locked")',
        'php count(array_keys(Drupal\drucron_test\Stage::current()->started(), "killed")) > 1 || posix_kill(getmypid(), 9)',
        'php Drupal::lock()->release("import")',
      ],
    ];
  }

  /**
   * How many items that queue has.
   */
  protected function countItems(): int {
    return (int) $this->site->evaluate('return Drupal::queue($args[0])->numberOfItems()', self::QUEUE);
  }

  /**
   * Runs cron until the queue is empty.
   */
  protected function awaitEmptyQueue(): void {
    Wait::until(fn () => $this->site->cron() && $this->countItems() === 0, 'an empty queue');
  }

  /**
   * The store that the queue's last run used.
   */
  protected function lastStore(): ?string {
    return $this->site->evaluate('return Drupal::service(Drupal\drucron\Status\History::class)->recent("queue:$args[0]", 1)[0]->store?->value', self::QUEUE);
  }

  /**
   * Asserts that cron delivers new items once each, in order, through a store.
   *
   * @param string $store
   *   Either native or portable.
   * @param string $before
   *   PHP code to run on the booted site just before cron.
   */
  protected function assertCronUses(string $store, string $before = ''): void {
    $items = array_map(fn ($number) => "item $number", range(1, 20));
    $outcome = $this->site->evaluate($before . ';
      $queue = Drupal::queue($args[0]);
      array_map($queue->createItem(...), $args[1]);
      return [
        "ran" => Drupal::service("cron")->run(),
        "delivered" => array_slice(Drupal\drucron_test\Stage::current()->started("queue:"), -count($args[1])),
        "left" => (int) $queue->numberOfItems(),
        "store" => Drupal::service(Drupal\drucron\Status\History::class)->recent("queue:$args[0]", 1)[0]->store?->value,
        "problem" => Drupal::service(Drupal\drucron\Database\NativeConnection::class)->problem(),
      ]', self::QUEUE, $items);
    $problem = array_pop($outcome);
    $this->assertSame(['ran' => TRUE, 'delivered' => $items, 'left' => 0, 'store' => $store], $outcome, (string) $problem);
  }

  /**
   * The first row of a query on the extension's own connection.
   */
  protected function selectNatively(string $sql): array {
    return $this->site->evaluate('return Drupal::service(Drupal\drucron\Database\NativeConnection::class)->get()->select($args[0])[0]', $sql);
  }

  /**
   * Asserts that stock cron stays out until the last of two runs has left.
   *
   * The hook must wait for the cue "first".
   */
  protected function assertCronLockIsShared(): void {
    $this->createItems([['id' => 'long', 'do' => 'wait second']]);
    $first = $this->command('run', self::HOOK);
    $this->awaitStart(self::HOOK);
    $second = $this->command('run', self::A);
    $this->awaitStart('long');
    $this->stage->cue('first');
    $first->succeed();
    $this->assertFalse($this->site->evaluate('return Drupal\drucron_test\StockCron::run()'));
    $this->stage->cue('second');
    $second->succeed();
  }

}
