<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Stories\ClockTestCase;
use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Wait;
use Drupal\drucron_story_test\Pair;
use PHPUnit\Framework\Attributes\DataProvider;
use Random\Engine\Mt19937;
use Random\Randomizer;

/**
 * Whenever drucron goes away, core's cron finishes a queue with two features.
 *
 * A story is one queue, and three are played at once. Any 21 in a row have all
 * pairs, and on MariaDB any 42 have each under both isolation levels.
 */
final class PairsTest extends ClockTestCase {

  private const QUEUES = ['a', 'b', 'c'];

  /**
   * The features, with the options that they need.
   */
  private const FEATURES = [
    'atomic' => ['atomic' => TRUE],
    'unique' => ['unique' => TRUE],
    'keys' => [],
    'groups' => [],
    'rate' => ['rate' => '20/s'],
    'time limit' => ['time_limit' => '2s'],
    'hook' => [],
  ];

  private const ENDINGS = [
    ['uninstall'],
    ['kill', 'uninstall'],
    ['kill', 'no extension'],
    ['stop', 'no extension'],
    ['kill', 'no extension', 'uninstall'],
  ];

  /**
   * The days to play.
   */
  public static function days(): array {
    return self::numbers(count(self::QUEUES));
  }

  /**
   * Works three queues up to a seeded step, ends drucron, and lets core go on.
   *
   * @dataProvider days
   */
  #[DataProvider('days')]
  public function testDay(int $number): void {
    $random = new Randomizer(new Mt19937($number));
    $ending = self::ENDINGS[$number % count(self::ENDINGS)];
    $pairs = $this->prepare($number, $random);
    $work = $this->command($random->getInt(0, 2) ? 'work' : 'run', '--workers=4');
    Wait::until(fn () => $this->stage->journal('stopped'), fn () => "the moment\n{$work->describe()}");
    $meanwhile = [self::letGoFar($this->site->startCode(self::callPairs('edit', $pairs)))];

    in_array('kill', $ending, TRUE) && $work->killAll();
    in_array('stop', $ending, TRUE) && $work->signal(SIGTERM);
    $finish = function () use ($ending, $work, $meanwhile): void {
      if (in_array('uninstall', $ending, TRUE)) {
        $ending === ['uninstall'] || $meanwhile[0]->succeed();
        $meanwhile[] = self::letGoFar($this->site->startCode('Drupal::service("module_installer")->uninstall(["drucron"])'));
      }
      $this->stage->cue('over');
      array_map(fn (Process $process) => $process->wait(), [...$meanwhile, $work]);
      end($meanwhile)->succeed();
      // After lock_timeout, and twice more for first failures and for events.
      foreach ([901, 180, 180] as $seconds) {
        self::$clock->leapTo(self::$clock->now() + $seconds);
        $this->assertTrue($this->site->cron(), 'Cron has run.');
      }
    };
    in_array('no extension', $ending, TRUE) ? $this->withoutExtension($finish) : $finish();

    $findings = array_merge(...array_map(fn (string $queue) => $this->audit($queue, $pairs[$queue], $ending), self::QUEUES));
    if (in_array('uninstall', $ending, TRUE)) {
      array_push($findings, ...$this->site->evaluate('return array_values(Drupal::database()->schema()->findTables("drucron%"))'));
    }
    $this->assertSame([], $findings, json_encode([$pairs, $ending, $this->stage->journal('stopped')]) . "\n{$work->describe()}");
  }

  /**
   * Sets the queues up and fills them. Gives their features.
   */
  private function prepare(int $number, Randomizer $random): array {
    $names = array_keys(self::FEATURES);
    $all = array_merge(...array_map(fn (int $first) => array_map(fn (string $other) => [$names[$first], $other], array_slice($names, $first + 1)), array_keys($names)));
    $days = array_chunk($all, count(self::QUEUES));
    $pairs = array_combine(self::QUEUES, $days[$number % count($days)]);
    if ($this->isNative() && intdiv($number, count($days)) % 2) {
      $this->site->addSettings('$databases["default"]["default"]["isolation_level"] = "REPEATABLE READ"');
    }
    $this->site->install('drucron_atomic', 'drucron_enqueue_test', 'drucron_story_test');
    $this->site->sql("DELETE FROM key_value WHERE collection = 'pairs'");

    $moment = $random->getInt(1, 24);
    foreach ($pairs as $queue => $pair) {
      $slow = in_array('time limit', $pair, TRUE) ? 'sleep 2.5' : 'sleep 0.1';
      $quirks = [$slow, 'throw', 'delay 60', 'requeue', ...array_fill(0, 6, [])];
      $items = array_combine(array_map(fn (int $item) => "x$item", array_keys($quirks)), $random->shuffleArray($quirks));
      $this->stage->setHook("pair $queue", [$pair, $items, $moment]);
      $jobs["queue:drucron_test:$queue"] = self::FEATURES[$pair[0]] + self::FEATURES[$pair[1]] + ['concurrency' => $random->getInt(1, 2)];
    }
    $this->site->configure(jobs: $jobs);
    $byHook = array_filter($pairs, fn (array $pair) => in_array('hook', $pair, TRUE));
    $this->stage->setHook(self::HOOK, 'php ' . self::callPairs('fill', $byHook), 1);
    $this->site->evaluate(self::callPairs('fill', array_diff_key($pairs, $byHook)));
    return $pairs;
  }

  /**
   * What is wrong with how a queue has ended.
   */
  private function audit(string $queue, array $pair, array $ending): array {
    $rows = $this->site->sql("SELECT value FROM key_value WHERE collection = 'pairs'");
    $began = [];
    foreach ($rows as $row) {
      [$name, $time] = unserialize($row['value'], ['allowed_classes' => FALSE]);
      $began[$name][] = $time;
    }
    $findings = array_map(fn (string $id) => "$id is left", array_keys($this->site->items($queue)));
    $added = [];
    foreach ($this->stage->journal('ask', $queue) as ['id' => $id, 'value' => $ask]) {
      $added[$id] = ($added[$id] ?? 0) + (int) $ask['added'];
      $last = Pair::hasCallback($id) ? 'callback' : 'work';
      if (!$ask['mayBeCancelled'] && max($began["$queue $id $last"] ?? [0]) < $ask['time']) {
        $findings[] = "no $last of $id has followed an ask";
      }
    }
    $this->assertNotEmpty($began, 'Items have been worked.');
    foreach ($added as $id => $count) {
      $isExact = in_array('atomic', $pair, TRUE) && !Pair::hasCallback($id);
      if (count($began["$queue $id work"] ?? []) > ($isExact ? $count : 2 * $count)) {
        $findings[] = "$id is written too often";
      }
    }
    $expectsEvent = in_array('groups', $pair, TRUE) && !in_array('uninstall', $ending, TRUE) && $this->stage->journal('filled', $queue);
    if ($expectsEvent && !in_array("new $queue", $this->stage->ended('group'), TRUE)) {
      $findings[] = 'its group has not finished';
    }
    return array_map(fn (string $finding) => "$queue (" . implode(', ', $pair) . "): $finding", $findings);
  }

  /**
   * Code that calls a method for each of some queues.
   */
  private static function callPairs(string $method, array $pairs): string {
    return implode(array_map(fn (string $queue) => '(new ' . Pair::class . "('$queue'))->$method();", array_keys($pairs)));
  }

  /**
   * Gives a process 3 s to end, since a stopped item may hold it up.
   */
  private static function letGoFar(Process $process): Process {
    $until = microtime(TRUE) + 3;
    Wait::until(fn () => !$process->isRunning() || microtime(TRUE) > $until);
    return $process;
  }

}
