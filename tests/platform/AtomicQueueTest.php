<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\SystemTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * Atomic queues on a real site, on any of its databases.
 */
final class AtomicQueueTest extends SystemTestCase {

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->site->install('drucron_atomic');
    $this->site->configure(jobs: ['queue:drucron_test:a' => ['atomic' => 'Yes', 'time_limit' => '3s']]);
    $this->site->sql('DROP TABLE IF EXISTS atomic_sink');
    $this->site->sql('CREATE TABLE atomic_sink (n INT)');
  }

  /**
   * Failures, kills, the time limit and a change of schema, in job processes.
   */
  public function testWritesHappenOnce(): void {
    $this->site->enqueue('a', ...$this->items([
      6 => 'php return Drupal::queue("drucron_test:a")->numberOfItems()',
      12 => 'throw',
      16 => 'php Drupal::database()->schema()->createTable("atomic_new", ["fields" => ["n" => ["type" => "int"]]])',
      17 => 'php Drupal::database()->schema()->dropTable("atomic_new")',
      20 => $this->firstTime('posix_kill(getmypid(), 9)'),
      28 => $this->firstTime('exit(3)'),
      34 => 'php Drupal::database()->getClientConnection()->commit()',
      40 => $this->firstTime('throw new Drupal\Core\Queue\RequeueException()'),
      43 => $this->firstTime('while (TRUE) { usleep(1000); }'),
      // PostgreSQL then refuses every statement until the rollback.
      46 => $this->firstTime('try { Drupal::database()->getClientConnection()->query("SELECT * FROM no_table"); } catch (Exception) {}'),
    ]));
    $failing = $this->site->column('SELECT item_id FROM queue ORDER BY item_id')[11];
    $this->runCommand();
    $this->site->sql("UPDATE queue SET expire = 0 WHERE item_id <> $failing");
    $this->runCommand();

    $this->assertWrittenOnce(but: 12);
    $this->assertSame(45, $this->stage->notes('queue:')[0]);
    $this->assertSame(['1'], $this->site->column("SELECT attempts FROM drucron_failure WHERE item <> ''"));
    $this->assertStringContainsString('Scripted failure of 12.', $this->site->log());
    $this->assertStringContainsString('has committed by itself', $this->site->log());
  }

  /**
   * An item stays until its callbacks have run, and only its own writes repeat.
   */
  public function testPostTransactionCallbacks(): void {
    $callback = fn (int $n, string $step = ''): string => 'php $transaction = ($db = Drupal::database())->startTransaction();
      $db->transactionManager()->addPostTransactionCallback(function (bool $committed) use ($db) {
        ' . substr($step, strlen('php ')) . "
        \$committed && !\$db->getClientConnection()->inTransaction() && \$db->query('INSERT INTO {atomic_sink} VALUES (-$n)');
      })";
    $this->site->enqueue('a', ...$this->items([
      1 => $callback(1),
      13 => $callback(13),
      27 => $callback(27, $this->firstTime('posix_kill(getmypid(), 9)')),
      45 => $callback(45, $this->firstTime('throw new Exception("Callback failed")')),
    ]));
    $this->runCommand();
    $this->site->sql('UPDATE queue SET expire = 0');
    $this->runCommand();

    $this->assertEqualsCanonicalizing([-1, -13, -27, -45, 27, 45, ...range(1, 50)], $this->site->column('SELECT n FROM atomic_sink'));
    $this->assertSame([], $this->site->items('a'));
    $this->assertStringContainsString('Callback failed', $this->site->log());
    $this->assertStringNotContainsString('has committed by itself', $this->site->log());
    $this->assertSame(['The atomic queue drucron_test:a has work after the commit'], $this->findings());
  }

  /**
   * A neighbour's failure repeats no mail, and the queue is reported.
   */
  public function testMail(): void {
    $this->site->addSettings('$config["system.mail"]["interface"]["default"] = "test_mail_collector"');
    $mail = 'php return Drupal::service("plugin.manager.mail")->mail("drucron_test", "any", "to@example.test", "en")["result"]';
    $this->site->enqueue('b', ['id' => 'not atomic', 'do' => $mail]);
    // Those of cache tags and of drucron itself are no work that could be lost.
    $this->site->enqueue('a', [
      'id' => 'harmless',
      'do' => 'php Drupal\Core\Cache\Cache::invalidateTags(["atomic"]); Drupal::queue("no_worker")->createItem(1)',
    ]);
    $this->site->cron();
    $this->assertSame([], $this->findings());

    $this->site->enqueue('a', ...$this->items([12 => 'throw', 30 => 'throw'] + array_fill(1, 40, $mail)));
    $this->runCommand();
    $this->assertSame(array_fill(0, 38, TRUE), $this->stage->notes('queue:drucron_test:a'));
    $this->assertSame(['The atomic queue drucron_test:a sends mail'], $this->findings());
    $this->site->configure(jobs: ['queue:drucron_test:a' => ['atomic' => FALSE]]);
    $this->assertSame([], $this->findings());
  }

  /**
   * What others do during a slow item neither fails it nor is dropped for it.
   */
  public function testChangesDuringAnItem(): void {
    if ($this->site->env['DB_KIND'] === 'sqlite') {
      $this->markTestSkipped('SQLite has one writer.');
    }
    if ($this->isNative()) {
      $this->site->addSettings('$databases["default"]["default"]["isolation_level"] = "REPEATABLE READ"');
    }
    // On the portable store, the item's claim is then not committed yet.
    $this->site->configure(['native' => FALSE], ['queue:drucron_test:a' => ['time_limit' => NULL]]);
    $this->site->install('drucron_enqueue');
    try {
      $save = 'Drupal\Core\Cache\Cache::invalidateTags(["atomic_list"])';
      $add = 'Drupal::service(Drupal\drucron_enqueue\Enqueuer::class)->add("drucron_test:a", $args[0], key: "k")';
      $this->site->enqueue('a', ...array_slice($this->items([]), 0, 20));
      $this->site->evaluate("$save; $add", ['id' => 'slow', 'do' => ['wait saved', "php $save"]]);
      $run = $this->site->startCron();
      Wait::until(fn () => in_array('slow', $this->stage->started(), TRUE), 'the slow item');
      $this->assertTrue($this->site->evaluate("$save; return $add", 'again'));
      $this->stage->cue('saved');
      $run->wait();
      $this->assertSame(['slow', 'again'], array_slice($this->stage->started('queue:'), 20), $this->site->log());
      $this->assertSame([], $this->site->items('a'));
    }
    finally {
      $this->site->uninstall('drucron_enqueue');
    }
  }

  /**
   * A commit that waits too long for another's lock is not the item's fault.
   */
  public function testConflictAtTheCommit(): void {
    $timeout = ['mariadb' => 'SET innodb_lock_wait_timeout = 1', 'pgsql' => 'SET lock_timeout = 100'][$this->site->env['DB_KIND']] ?? $this->markTestSkipped('It needs row locks.');
    $this->site->configure(jobs: ['queue:drucron_test:a' => ['max_attempts' => 1, 'time_limit' => NULL]]);
    $this->site->evaluate($invalidate = 'Drupal\Core\Cache\Cache::invalidateTags(["atomic_list"])');
    $this->site->enqueue('a', $this->items([1 => "php Drupal::database()->query('$timeout'); $invalidate"])[0]);
    $editor = $this->site->connect();
    $editor->beginTransaction();
    $editor->query("SELECT tag FROM cachetags WHERE tag = 'atomic_list' FOR UPDATE");
    $run = $this->site->startCron();
    Wait::until(fn () => count($this->stage->started('queue:')) > 1, 'a second try');
    $editor->rollBack();
    $run->wait();
    $this->assertSame([['1'], []], [$this->site->column('SELECT n FROM atomic_sink'), $this->site->items('a')]);
  }

  /**
   * No item runs while its transaction has the lock of cron's row.
   */
  public function testBeatsStayOutside(): void {
    if ($this->site->env['DB_KIND'] !== 'pgsql') {
      $this->markTestSkipped("It reads PostgreSQL's locks.");
    }
    $this->site->configure(['dead_after' => '2s']);
    $locks = "SELECT COUNT(*) FROM pg_locks WHERE pid = pg_backend_pid() AND relation = CAST('semaphore' AS regclass) AND mode = 'RowExclusiveLock'";
    $look = "php return (int) Drupal::database()->query(\"$locks\")->fetchField()";
    $item = ['id' => 'any', 'do' => ['sleep 0.003', $look]];
    $this->site->enqueue('a', ...array_fill(0, 300, $item));
    $this->site->cron();
    $this->assertSame([0 => 300], array_count_values($this->stage->notes('queue:')));
  }

  /**
   * The titles of the findings about side effects.
   */
  private function findings(): array {
    $findings = $this->site->evaluate('return Drupal::service(Drupal\drucron\Status\Diagnosis::class)->health(Drupal::service(Drupal\drucron\Status\StatusReader::class)->read())');
    return array_column(array_filter($findings, fn (array $finding): bool => $finding['code'] === 'atomic-side-effects'), 'title');
  }

  /**
   * What an item that rolls back has put into caches, nobody finds there.
   */
  public function testCachesKeepNothingThatRolledBack(): void {
    // Files stand for any backend that does not roll back.
    $this->useCache('cache.backend.php', '$settings["php_storage"]["default"]["directory"] = "$app_root/../atomic-' . hrtime(TRUE) . '"');
    $this->assertCachesFollowTheDatabase();
  }

  /**
   * The same with the Redis module's cache and its cache tags.
   */
  public function testRedisKeepsNothingThatRolledBack(): void {
    $this->installContrib('redis');
    $module = "{$this->site->directory}/web/modules/contrib/redis";
    $oldMethod = 'addRootTransactionEndCallback';
    if (str_contains((string) @file_get_contents("$module/src/Cache/CacheBase.php"), $oldMethod) && !$this->site->evaluate('return method_exists(Drupal::database(), $args[0])', $oldMethod)) {
      $this->markTestSkipped("This Redis module's cache needs Drupal 10.");
    }
    $this->useCache('cache.backend.redis', '
      $settings["redis.connection"] = ["interface" => "PhpRedis", "host" => getenv("DRUCRON_TEST_REDIS"), "port" => 0];
      $settings["cache_prefix"] = "' . hrtime(TRUE) . '";
      $settings["container_yamls"][] = "modules/contrib/redis/example.services.yml"');
    $this->assertCachesFollowTheDatabase();
  }

  /**
   * Moves the cache bins to another backend.
   */
  private function useCache(string $backend, string $settings): void {
    $this->site->addSettings("\$settings['cache'] = ['default' => '$backend', 'bins' => array_fill_keys(['bootstrap', 'config'], '$backend')]; $settings");
  }

  /**
   * Has items change what is cached, and then fail, be killed and succeed.
   */
  private function assertCachesFollowTheDatabase(): void {
    $read = 'return [Drupal::state()->get("atomic", "old"), Drupal::config("system.site")->get("slogan"), Drupal\user\Entity\User::load(1)->getTimeZone(), Drupal::cache()->get("atomic")->data ?? "old"]';
    $write = 'Drupal::state()->set("atomic", $v); Drupal::configFactory()->getEditable("system.site")->set("slogan", $v)->save();
      Drupal\user\Entity\User::load(1)->set("timezone", $v)->save(); Drupal::cache()->set("atomic", $v)';
    $this->site->evaluate("\$v = 'old'; $write");
    $old = $this->site->evaluate($read);
    $this->assertSame(array_fill(0, 4, 'old'), $old);

    $change = fn (string $id, string ...$then): array => [
      'id' => $id,
      'do' => ["php \$v = 'new'; $write", "php $read", ...$then],
    ];
    $this->site->enqueue('a', $change('failing', 'throw'), ['id' => 'reader', 'do' => "php $read"]);
    $this->site->cron();
    $this->assertSame([array_fill(0, 4, 'new'), $old], $this->stage->notes('queue:'));
    $this->assertSame($old, $this->site->evaluate($read));

    $this->site->enqueue('a', $change('killed', 'kill'));
    $this->site->startCron()->wait();
    $this->assertSame($old, $this->site->evaluate($read));

    $this->site->sql('DELETE FROM queue');
    $this->site->evaluate('Drupal::cache()->set("tagged", 1, tags: ["user:1"])');
    // The rollback must not make the second take its tags for invalidated.
    $this->site->enqueue('a', $change('failing', 'throw'), $change('good'));
    $this->site->cron();
    $this->assertFalse($this->site->evaluate('return Drupal::cache()->get("tagged")'));
    $this->assertSame(['new', 'new', 'new'], array_slice($this->site->evaluate($read), 0, 3));
    $this->site->evaluate('Drupal::configFactory()->getEditable("system.site")->set("slogan", "")->save();
      Drupal\user\Entity\User::load(1)->set("timezone", "UTC")->save()');
  }

  /**
   * A worker's own static cache goes with the process that has rolled back.
   */
  public function testRollbackIsFollowedByFreshProcess(): void {
    $items = array_map(fn (int $n): array => [
      'id' => "$n",
      'do' => [
        "php \$GLOBALS['done'][$n] ??= Drupal::database()->query('INSERT INTO {atomic_sink} VALUES ($n)')",
        ...($n === 30 ? ['throw'] : []),
      ],
    ], range(1, 50));
    $this->site->enqueue('a', ...$items);
    $this->runCommand();
    $this->assertWrittenOnce(but: 30);
    $this->assertCount(2, array_unique(array_column($this->stage->journal('start', 'queue:'), 'pid')));
  }

  /**
   * A real subclass of core's queue, with a table of its own, under Drush.
   */
  public function testQueueUnique(): void {
    $this->requireCommand('drush');
    $this->installContrib('queue_unique');
    $this->site->addSettings('$settings["queue_default"] = "queue_unique.database"');
    $items = $this->items([12 => 'throw', 30 => $this->firstTime('posix_kill(getmypid(), 9)')]);
    $this->site->evaluate('$queue = Drupal::queue("drucron_test:a"); $queue->deleteQueue(); array_map($queue->createItem(...), $args)', ...$items);
    $this->site->start('drush', 'cron')->wait();
    $this->assertEquals(array_values(array_diff(range(1, 50), [12])), $this->site->column('SELECT n FROM atomic_sink ORDER BY n'), $this->site->describeProcesses());
    $this->assertSame('1', $this->site->value('SELECT COUNT(*) FROM queue_unique'));
    $this->site->sql('DELETE FROM queue_unique');
  }

  /**
   * Setting the option says why it cannot be, and no item runs without it.
   */
  public function testRefusals(): void {
    $set = fn (): string => $this->site->evaluate('try { Drupal::service(Drupal\drucron\Job\JobSettings::class)->save("queue:drucron_test:b", ["atomic" => "on"]); return "saved"; }
      catch (InvalidArgumentException $e) { return $e->getMessage(); }');
    $this->site->install('drucron_platform_test');
    $this->site->addSettings('$settings["queue_service_drucron_test:b"] = "queue.platform_receipt"');
    $this->assertStringContainsString("cannot be atomic. Its items are not in the site's database", $set());

    $this->site->uninstall('drucron_atomic');
    $this->assertStringContainsString('need the module drucron_atomic', $set());
    $this->site->enqueue('a', 'one');
    $this->site->cron();
    $this->assertSame(['one' => 0], $this->site->items('a'));
    $this->assertStringContainsString('need the module drucron_atomic', $this->site->log());
  }

  /**
   * Fifty items that each write a row, and then play their step.
   */
  private function items(array $steps): array {
    return array_map(fn (int $n): array => [
      'id' => "$n",
      'do' => ["php Drupal::database()->query('INSERT INTO {atomic_sink} VALUES ($n)')", ...(array) ($steps[$n] ?? [])],
    ], range(1, 50));
  }

  /**
   * A step that runs code on the first delivery only.
   */
  private function firstTime(string $code): string {
    $file = tempnam($this->stage->directory, 'once');
    return "php if (@unlink('$file')) { $code; }";
  }

  /**
   * Works the queue in job processes.
   */
  private function runCommand(): void {
    $this->site->start('php', dirname(__DIR__, 2) . '/drupal/bin/drucron', "--root={$this->site->directory}/web", 'drucron:run', 'drucron_test:a')->wait();
  }

  /**
   * Asserts that one item is left, and that each other's row is there once.
   */
  private function assertWrittenOnce(int $but): void {
    $this->assertEquals(array_values(array_diff(range(1, 50), [$but])), $this->site->column('SELECT n FROM atomic_sink ORDER BY n'), $this->site->describeProcesses());
    $this->assertSame([$but], array_keys($this->site->items('a')));
  }

}
