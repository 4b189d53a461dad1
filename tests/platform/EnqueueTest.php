<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\PlatformTestCase;
use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Site;
use Drucron\Tests\System\Support\Wait;

/**
 * The enqueuer, keys, groups and unique queues, on the site's database.
 */
final class EnqueueTest extends PlatformTestCase {

  /**
   * What each piece of code starts with.
   */
  private const PRELUDE = '
    $e = Drupal::service(Drupal\drucron_enqueue\Enqueuer::class);
    $db = Drupal::database();
    $q = Drupal::queue($a = "drucron_test:a");
    $error = function (Closure $code) {
      try { $code(); } catch (Exception $e) { return $e->getMessage(); }
    };';

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->site->install('drucron_enqueue_test');
    array_map(fn ($name) => $this->site->sql("DELETE FROM drucron_$name"), ['key', 'group', 'group_item', 'shared_item']);
  }

  /**
   * {@inheritdoc}
   */
  public static function tearDownAfterClass(): void {
    (new Site(getenv('DRUCRON_SITE')))->uninstall('drucron_enqueue_test', 'drucron_enqueue');
  }

  /**
   * Rows are what createItem() would make, in any PHP and any transaction.
   */
  public function testRows(): void {
    $seen = $this->onPlainPhp('
      $payloads = [NULL, FALSE, 0, "", "\0\xFF\'\"\\\\ ? :name {queue} [x]", "ü😀", [1.5, [TRUE]], (object) ["a" => 1], random_bytes(1500000), ...range(1, 2100)];
      $seen["queued"] = $e->addAll($a, (fn () => yield from $payloads)());
      $seen["as given"] = $db->query("SELECT data FROM {queue} ORDER BY created, item_id")->fetchCol() === array_map(serialize(...), $payloads);
      $seen["claimed"] = array_map(fn () => $q->claimItem()->data, range(1, 6)) === array_slice($payloads, 0, 6);
      $q->deleteQueue();

      $transaction = $db->startTransaction();
      $e->addAll($a, [1, 2], delay: 5, key: fn ($id) => $id, group: $group = $e->group("Undone"));
      $group->close();
      $transaction->rollBack();
      unset($transaction);
      $seen["left"] = array_sum(array_map(fn ($table) => $db->query("SELECT COUNT(*) FROM {{$table}}")->fetchField(), ["queue", "drucron_key", "drucron_group", "drucron_group_item"]));
      $seen["gone"] = $error(fn () => $e->add($a, 1, group: $group));

      $seen["thrown"] = [$error(fn () => $e->addAll($a, (function () { yield 1; yield 2; throw new Exception("Source"); })())), $q->numberOfItems()];
      $e->addAll($a, range(1, 3000), group: $group = $e->group("Large"));
      $before = memory_get_peak_usage();
      $e->addAll($a, (function () { for ($i = 0; $i < 9000; $i++) yield str_repeat("x", 300); })(), group: $group);
      $seen["memory"] = memory_get_peak_usage() - $before;
      return $seen + ["waiting" => $group->progress()->waiting];');
    $this->assertStringContainsString('rolled back', $seen['gone']);
    $this->assertLessThan(1 << 20, $seen['memory']);
    $expected = ['queued' => 2109, 'as given' => TRUE, 'claimed' => TRUE, 'left' => 0];
    unset($seen['gone'], $seen['memory']);
    $this->assertSame($expected + ['thrown' => ['Source', 2], 'waiting' => 12000], $seen);
  }

  /**
   * MySQL's limit on a statement, and ids that are not consecutive.
   */
  public function testMysqlSettings(): void {
    $this->requireMysql('it is about their settings');
    $packet = $this->site->value('SELECT @@max_allowed_packet');
    $this->site->sql('SET GLOBAL max_allowed_packet = 262144');
    try {
      [$queued, $refusal, $waiting, $left] = $this->onPlainPhp('
        $db->query("SET SESSION auto_increment_increment = 3");
        $queued = $e->addAll($a, [...array_fill(0, 50, str_repeat("\0", 20000)), str_repeat("x", 250000)], group: $group = $e->group("Gaps"));
        $refusal = $error(fn () => $e->addAll($a, ["before", "secret" . str_repeat("\0", 140000), "after"]));
        $q->deleteItem($q->claimItem());
        return [$queued, $refusal, $group->progress()->waiting, $q->numberOfItems()];');
    }
    finally {
      $this->site->sql("SET GLOBAL max_allowed_packet = $packet");
    }
    $this->assertSame([51, 50, 51], [$queued, $waiting, $left]);
    $this->assertStringContainsString('at most 262,144 (max_allowed_packet)', $refusal);
    $this->assertStringNotContainsString('secret', $refusal);
  }

  /**
   * Which items have their keys, also when processes add at once.
   */
  public function testKeys(): void {
    $this->assertSame([], $this->onPlainPhp('
      $expect = function (string $case, bool $queued, ...$options) use ($e, $a, &$wrong) {
        $wrong[$case] = $e->add(...$options + ["queue" => $a, "payload" => "x", "key" => "k"]) !== $queued;
      };
      $expect("first", TRUE);
      $expect("waiting", FALSE, payload: "other");
      $expect("other queue", TRUE, queue: "elsewhere");
      $item = $q->claimItem(3600);
      $expect("running", TRUE, delay: 600);
      $expect("delayed", FALSE);
      $db->update("queue")->fields(["expire" => Drupal\drucron\Queue\Expire::ASIDE])->execute();
      $expect("set aside", TRUE);
      $q->deleteQueue();
      $expect("gone", TRUE);
      $expect("other case", TRUE, key: "K");
      $expect("long", TRUE, key: str_repeat("k", 14));
      $expect("longer", TRUE, key: str_repeat("k", 15));
      $expect("the same long one", FALSE, key: str_repeat("k", 15));
      $expect("number", TRUE, key: 7);
      $expect("the same as text", FALSE, key: "7");
      $wrong["in bulk"] = $e->addAll($a, [...range(1, 1200), ...range(1, 1200)], key: fn ($id) => $id) !== 1199;
      $q->deleteQueue();
      $e->add($a, ["id" => "failing", "do" => "throw"], key: "k");
      return array_filter($wrong);'));
    $this->site->cron();
    $this->assertSame(['1', FALSE], [
      $this->site->value("SELECT COUNT(*) FROM drucron_key WHERE item_id IN (SELECT item_id FROM queue WHERE name = 'drucron_test:a')"),
      $this->onSite('return $e->add($a, "x", key: "k")'),
    ]);
    $this->assertSame('2', $this->site->value('SELECT COUNT(*) FROM drucron_key'), 'The keys of items that are gone are pruned.');

    $this->site->sql('DELETE FROM queue');
    $this->useRepeatableRead();
    $adders = array_map(fn (int $n) => $this->site->startCode(self::PRELUDE . '
      $stage = Drupal\drucron_test\Stage::current();
      $stage->record("start", "adder", "adder");
      while (!$stage->isCued("go")) usleep(1000);
      for ($id = 1, $queued = 0; $id <= 60; $id++) {
        // With a snapshot that is older than the key. SQLite has one writer.
        $transaction = $args[0] % 2 && $db->databaseType() !== "sqlite" ? $db->startTransaction() : NULL;
        $q->numberOfItems();
        $queued += $args[0] === 4 ? $e->addAll($a, [min($id + 1, 60), $id], key: fn ($id) => $id) : $e->add($a, $id, key: $id);
        unset($transaction);
      }
      return $queued', $n), range(1, 4));
    $this->awaitStart('adder', 4);
    $this->stage->cue('go');
    $queued = array_sum(array_map(fn (Process $adder) => (int) $adder->succeed(), $adders));
    $this->assertSame([60, 60], [$queued, $this->countItems()]);
  }

  /**
   * Keys that look new, of which a caller that is yet to commit has some.
   */
  public function testKeysTakenMeanwhile(): void {
    $this->useRepeatableRead();
    $caller = $this->site->startCode(self::PRELUDE . '
      $transaction = $db->startTransaction();
      $e->addAll($a, ["b1", "d1"], key: fn ($id) => $id[0]);
      (new Drupal\drucron_test\Script(Drupal\drucron_test\Stage::current(), "caller", "caller"))->play(["do" => ["wait adding", "sleep 0.5"]]);');
    $this->awaitStart('caller');
    $seen = $this->onSite('
      Drupal\drucron_test\Stage::current()->cue("adding");
      return [$e->addAll($a, ["a2", "b2", "c2", "d2"], key: fn ($id) => $id[0], group: $group = $e->group("Late")), $group->progress()->summary()]');
    $caller->succeed();
    $this->assertSame([2, '0 of 4'], $seen);
    $this->assertSame(['b1', 'd1', 'a2', 'c2'], $this->onSite('return array_map(unserialize(...), $db->query("SELECT data FROM {queue} ORDER BY item_id")->fetchCol())'));
  }

  /**
   * An item whose key keeps another out sees that caller's changes.
   */
  public function testKeyInTransaction(): void {
    $twin = ['id' => 'twin', 'do' => 'php return Drupal::keyValue("drucron_test")->get("version")'];
    $this->onSite('Drupal::keyValue("drucron_test")->set("version", "old"); $e->add($a, $args[0], key: "k")', $twin);
    $caller = $this->site->startCode(self::PRELUDE . '
      $transaction = $db->startTransaction();
      $queued = $e->add($a, "copy", key: "k");
      Drupal::keyValue("drucron_test")->set("version", "new");
      (new Drupal\drucron_test\Script(Drupal\drucron_test\Stage::current(), "caller", "caller"))->play(["do" => "sleep 1"]);
      return $queued');
    $this->awaitStart('caller');
    // It waits for the item, or leaves it to the second.
    $this->report(0, 'drain', self::QUEUE);
    $queued = $caller->succeed();
    $this->report(0, 'drain', self::QUEUE);
    $this->assertSame(['false', ['new']], [$queued, $this->stage->notes()]);

    if ($this->site->env['DB_KIND'] !== 'sqlite') {
      // A claim that waits for the caller must not be waited for in turn.
      $this->onSite('$e->add($a, "twin", key: "k")');
      $claim = $this->site->connect();
      $claim->beginTransaction();
      $claim->query('SELECT item_id FROM queue WHERE item_id = ' . $this->site->value('SELECT item_id FROM drucron_key') . ' FOR UPDATE');
      $this->assertTrue($this->onSite('$transaction = $db->startTransaction(); return $e->add($a, "copy", key: "k")'));
    }
  }

  /**
   * A group's event comes in the run of its last item, with the right counts.
   */
  public function testGroups(): void {
    $this->site->configure(jobs: [self::A => ['max_attempts' => 1], self::B => ['unique' => TRUE]]);
    $this->onSite('
      $e->addAll($a, ["one", ["id" => "bad", "do" => "throw"]], group: $mixed = $e->group("Mixed"));
      $e->add($a, "unwanted", delay: "1h", group: $mixed);
      $grow = "php " . $args[0] . "\$e->addAll(\$a, [\'child 1\', \'child 2\'], group: $mixed->id); return NULL";
      $e->add($a, ["id" => "parent", "do" => $grow], group: unserialize(serialize($mixed)));
      $mixed->close();
      $mixed->close();
      $e->group("Empty")->close();
      $e->add($a, "in open", group: $e->group("Open"));

      // Its own item is dropped for an older twin, which is put off.
      $e->add("drucron_test:b", $twin = ["id" => "twin", "do" => "delay 600", "times" => 1]);
      $e->addAll("drucron_test:b", [$twin, $twin], group: $unique = $e->group("Unique"));
      $unique->close();
      $e->add($a, "keyed", delay: 600, key: "k");
      $e->addAll($a, ["keyed", "keyed"], key: "k", group: $keyed = $e->group("Keyed"));
      $keyed->close();

      $cancelled = $e->group("Cancelled");
      $cancel = ["id" => "cancels", "do" => "php " . $args[0] . "\$e->findGroup($cancelled->id)->cancel(); return \$e->add(\$a, \'late\', group: $cancelled->id)"];
      $e->addAll($a, ["c1", "c2", $cancel, ...array_fill(0, 1500, "never")], group: $cancelled);
      $e->add($a, "never", delay: 600, group: $cancelled);', self::PRELUDE);
    $unwanted = $this->site->value('SELECT MIN(item_id) + 2 FROM queue');
    $this->assertEnds(0, 'Discarded', $this->command('discard', self::QUEUE, $unwanted, '--yes'));

    $this->site->cron();
    $this->assertEvents([
      'Mixed: 4 done, 1 failed, 1 discarded of 6',
      'Empty: 0 done, 0 failed, 0 discarded of 0',
      'Cancelled: 3 done, 0 failed, 1501 discarded of 1504, cancelled',
    ]);
    $this->assertSame([FALSE], $this->stage->notes(self::A));
    $this->assertNotContains('never', $this->stage->started());
    $this->assertSame(['twin'], $this->stage->started(self::B));
    $this->assertStringContainsString('has finished', $this->onSite('return $error(fn () => $e->add($a, 1, group: (int) $args[0]))', $this->site->value('SELECT MIN(id) FROM drucron_group')));

    // The rest with core's cron.
    $this->site->sql('UPDATE queue SET expire = 1 WHERE expire < 2000000000');
    $this->onPlainPhp('Drupal::service("cron")->run()');
    $this->assertEvents(['Unique: 2 done, 0 failed, 0 discarded of 2', 'Keyed: 1 done, 0 failed, 0 discarded of 1'], 3);
    $this->assertSame(['drucron_test:a'], $this->site->column('SELECT name FROM queue'), 'Only the set-aside item is left.');
  }

  /**
   * A cancelled group deletes only the items that nobody else wants.
   */
  public function testCancelSharedItems(): void {
    $this->site->configure(jobs: [self::B => ['unique' => TRUE]]);
    $this->onSite('
      $add = fn (array $ids, $group = NULL) => $e->addAll($a, $ids, key: fn ($id) => $id, group: $group);
      $add(["asked before"]);
      $add(["asked before", "asked later", "in new", "in all", "in both cancelled", "old only", "old only"], $old = $e->group("Old"));
      $add(["old only"], $old);
      $add(["asked later"]);
      $add(["in both cancelled", "in all"], $other = $e->group("Other"));
      $add(["in new", "in all", "new only"], $new = $e->group("New"));
      $e->add("drucron_test:b", "copied", group: $old);
      $new->close();
      $old->cancel();
      $other->cancel()');
    $this->site->cron();
    $this->assertSame(['asked before', 'asked later', 'in new', 'in all', 'new only', 'copied'], $this->stage->started('queue:'));
    $this->assertEvents([
      'Old: 5 done, 0 failed, 2 discarded of 7, cancelled',
      'Other: 1 done, 0 failed, 1 discarded of 2, cancelled',
      'New: 3 done, 0 failed, 0 discarded of 3',
    ]);
    $this->onSite('Drupal::service(Drupal\drucron_enqueue\Hook\EnqueueHooks::class)->cron()');
    $this->assertSame([], $this->site->sql('SELECT * FROM drucron_shared_item'));
  }

  /**
   * The same if the other request is yet to commit, or newer than a snapshot.
   */
  public function testCancelMeanwhile(): void {
    if ($this->site->env['DB_KIND'] === 'sqlite') {
      $this->markTestSkipped('SQLite has one writer.');
    }
    $this->useRepeatableRead();
    $id = $this->onSite('$e->addAll($a, ["uncommitted", "newer", "unwanted"], key: fn ($id) => $id, group: $group = $e->group("Old")); return $group->id');
    $inTransaction = fn (string $name, string $before, string $after) => $this->site->startCode(self::PRELUDE . "
      \$transaction = \$db->startTransaction();
      $before;
      (new Drupal\drucron_test\Script(Drupal\drucron_test\Stage::current(), 'caller', '$name'))->play(['do' => 'wait $name']);
      $after;");
    $canceller = $inTransaction('cancels', '$q->numberOfItems()', "\$e->findGroup($id)->cancel()");
    $adder = $inTransaction('adds', '$e->add($a, "copy", key: "uncommitted")', '');
    array_map($this->awaitStart(...), ['cancels', 'adds']);
    $this->assertFalse($this->onSite('return $e->add($a, "copy", key: "newer")'));
    $this->stage->cue('cancels');
    $canceller->succeed();
    $this->stage->cue('adds');
    $adder->succeed();
    $this->onSite('Drupal::service(Drupal\drucron_enqueue\GroupFinisher::class)->endAll()');
    $this->assertSame(['uncommitted', 'newer'], array_keys($this->site->items('a')));
  }

  /**
   * Work that fails each night is set aside once, and fails each of its groups.
   */
  public function testSetAsideItems(): void {
    $once = ['max_attempts' => 1];
    $this->site->configure(jobs: [self::A => $once, self::B => $once + ['unique' => TRUE]]);
    foreach ([1, 2] as $night) {
      $this->onSite('
        $e->add($a, ["id" => "same", "do" => "throw"], key: "same", group: $group = $e->group("Night $args[0]"));
        $e->add($a, ["id" => "version $args[0]", "do" => "throw"], key: "other", group: $group);
        // Its own item is dropped for an older copy, which fails the first night.
        $e->add("drucron_test:b", $copy = ["id" => "copy", "do" => "throw", "times" => 1]);
        $e->add("drucron_test:b", $copy, group: $group);
        $group->close()', $night);
      $this->site->cron();
      // The group's times are whole seconds.
      $this->site->sql('UPDATE drucron_failure SET failed = failed - 2000');
    }
    $this->assertEvents(['Night 1: 0 done, 3 failed, 0 discarded of 3', 'Night 2: 1 done, 2 failed, 0 discarded of 3']);
    $this->assertSame('3', $this->site->value("SELECT COUNT(*) FROM drucron_failure WHERE job = 'queue:drucron_test:a'"));
    $this->assertSame(3, $this->countItems());
    $this->assertSame(['version 1', 'same', 'version 2'], array_keys($this->site->items('a')));
  }

  /**
   * The groups and keys of format 3 open whole.
   */
  public function testFormat3(): void {
    $this->site->start('script', __DIR__ . '/format-3-groups.php')->succeed();
    $this->onSite('
      Drupal::moduleHandler()->loadInclude("drucron_enqueue", "install");
      // As if it had been cut short the first time.
      drucron_enqueue_update_10001();
      drucron_enqueue_update_10001()');
    $this->assertSame([FALSE, '1 of 4'], $this->onSite('
      $seen = [$e->add($a, "copy", key: "k"), $e->findGroup(901)->progress()->summary()];
      $e->findGroup(901)->cancel();
      return $seen'));
    $this->site->cron();
    $this->assertSame(['keyed', 'in both'], $this->stage->started(self::A));
    $this->assertEvents([
      'Open: 3 done, 0 failed, 1 discarded of 4, cancelled',
      'Closed: 1 done, 0 failed, 0 discarded of 1',
      'Finishing: 7 done, 2 failed, 0 discarded of 9',
    ]);
  }

  /**
   * The event outlives kills and a failing listener, and delays are kept.
   */
  public function testUnderTheSupervisor(): void {
    if (!getenv('ALL_CASES')) {
      $this->requireMysql('other databases are left to ALL_CASES=1');
    }
    $this->site->configure(jobs: [
      'queue:drucron_groups' => ['backoff' => '1s'],
      'queue:drucron_test:c' => ['max_attempts' => 1],
      'drucron_ended_groups' => ['schedule' => '2s'],
    ]);
    $supervisor = $this->command('work');
    $this->awaitStart(self::LATE);
    $due = $this->onSite('
      $e->add($a, ["id" => "killed", "do" => "kill", "times" => 1], group: $group = $e->group("Killed", ["do" => "kill", "times" => 1]));
      $group->close();
      $e->group("Failing", ["do" => "throw", "times" => 1])->close();
      $e->add("drucron_test:b", "delayed", delay: $due = new DateTimeImmutable("+1 second"));
      return $due->format("U.u")');
    Wait::until(fn () => count($this->stage->notes('group')) === 2, fn () => "two events from {$supervisor->describe()}");
    $this->awaitEnd('delayed');
    // No turn ends after this item has been set aside.
    $this->onSite('
      $e->add("drucron_test:c", ["id" => "deadly", "do" => ["sleep 0.5", "kill"]], group: $group = $e->group("Deadly"));
      $group->close()');
    Wait::until(fn () => count($this->stage->notes('group')) === 3, fn () => "a third event from {$supervisor->describe()}");
    $this->assertEvents([
      'Killed: 1 done, 0 failed, 0 discarded of 1',
      'Deadly: 0 done, 1 failed, 0 discarded of 1',
      'Failing: 0 done, 0 failed, 0 discarded of 0',
    ]);
    $this->assertSame([2, 2], [count($this->deliveries('Killed')), count($this->deliveries('Failing'))]);
    $this->assertGreaterThanOrEqual((float) $due, $this->deliveries('delayed')[0]['time']);
  }

  /**
   * Copies in a unique queue, whose SQL differs with the database.
   */
  public function testUniqueQueue(): void {
    $this->site->configure(jobs: [self::A => ['unique' => TRUE]]);
    $this->onPlainPhp('array_map($q->createItem(...), ["a\0one", "a\0two", "A\0one", "a\0one"]); $e->addAll($a, [...range(1, 5), ...array_fill(0, 600, "a\0two"), 5])');
    $this->site->cron();
    $this->assertSame(["a\0one", "a\0two", "A\0one", '1', '2', '3', '4', '5'], $this->stage->started(self::A));
    $this->assertSame([0, $this->isNative() ? 'native' : 'portable'], [$this->countItems(), $this->lastStore()]);
  }

  /**
   * Asserts the events that have come, in any order, but for the first few.
   */
  private function assertEvents(array $expected, int $after = 0): void {
    $this->assertEqualsCanonicalizing($expected, array_slice($this->stage->notes('group'), $after), $this->site->log());
  }

  /**
   * Runs code on the site, and gives its result.
   */
  private function onSite(string $code, mixed ...$arguments): mixed {
    return $this->site->evaluate(self::PRELUDE . $code, ...$arguments);
  }

  /**
   * The same in a PHP without the extension.
   */
  private function onPlainPhp(string $code): mixed {
    $code = 'extension_loaded("drucron") && exit(9); echo json_encode((function () {' . self::PRELUDE . "$code; })())";
    $script = [$this->site->env['SITE_PHP'], dirname(__DIR__, 2) . '/tools/lib/php/script.php', '-r', $code];
    return json_decode((new Process($script, ['PHP_INI_SCAN_DIR' => ':']))->succeed(), TRUE, flags: JSON_THROW_ON_ERROR);
  }

  /**
   * Gives MySQL's transactions snapshots, as on sites from before Drupal 10.
   */
  private function useRepeatableRead(): void {
    if ($this->isNative()) {
      $this->useDatabase(['isolation_level' => 'REPEATABLE READ']);
    }
  }

}
