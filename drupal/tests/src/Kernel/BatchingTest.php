<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drupal\Core\Queue\QueueInterface;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * Workers cannot tell that they are batched.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class BatchingTest extends CronTestBase {

  /**
   * So many fast items come first, which makes the batches large.
   */
  private int $ahead;

  /**
   * The transaction that has been left open.
   */
  private ?object $open = NULL;

  /**
   * Tests a worker that counts, adds to, claims from and clears its own queue.
   */
  public function testOwnQueue(): void {
    $rest = self::ids('rest', 30);
    $claimTwo = fn ($queue) => [$queue->claimItem(600)->data ?? NULL, $queue->claimItem(600)->data ?? NULL];
    $cases = [
      'count' => [fn ($queue) => [$queue->numberOfItems(), $queue->numberOfItems()], [31, 31], $rest, []],
      'add' => [fn ($queue) => $queue->createItem('new') ? $queue->numberOfItems() : 0, 32, [...$rest, 'new'], []],
      'claim' => [$claimTwo, ['rest1', 'rest2'], array_slice($rest, 2), ['rest1', 'rest2']],
      'clear' => [fn ($queue) => $queue->deleteQueue() ?? $queue->numberOfItems(), 0, [], []],
      'collect' => [fn ($queue) => $queue->garbageCollection() ?? $queue->numberOfItems(), 31, $rest, []],
    ];
    foreach (['no transaction', ...$this->isolationLevels()] as $level) {
      foreach ($cases as $name => [$action, $sees, $delivered, $left]) {
        $this->cronInLargeBatch(self::calling(function () use ($level, $action): mixed {
          $transaction = $level === 'no transaction' ? NULL : $this->begin($level);
          $seen = $action($this->queue());
          unset($transaction);
          return $seen;
        }), $rest);

        $case = "$name, $level\n" . $this->log();
        $this->assertSame([$sees], $this->stage->notes(), $case);
        $this->assertSame([...self::ids('fast', $this->ahead), 'it', ...$delivered], $this->stage->ended('queue:'), $case);
        $this->assertSame($left, array_keys($this->items('a')), $case);
        $this->assertStore('drucron_test:a');
      }
    }
  }

  /**
   * Tests that no item is deleted while its writes can still roll back.
   */
  public function testOpenTransactions(): void {
    $rest = self::ids('rest', 30);
    foreach ($this->isolationLevels() as $level) {
      foreach (['commit' => [], 'roll back' => ['it', ...$rest]] as $end => $left) {
        $this->cronInLargeBatch(self::calling(function () use ($level): void {
          $this->open = $this->begin($level);
        }), $rest);
        $this->assertSame([...self::ids('fast', $this->ahead), 'it', ...$rest], $this->stage->ended('queue:'));
        if ($end !== 'commit') {
          $this->open->rollBack();
        }
        $this->open = NULL;
        $this->assertSame($left, array_keys($this->items('a')), "Left by a worker, $level, $end.");
        $this->assertNothingIsHeld();
      }

      $this->reset();
      $this->enqueue('a', ...$rest);
      $this->open = $this->begin($level);
      $this->enqueue('a', 'uncommitted');
      $this->assertTrue($this->cron());
      $this->assertSame([...$rest, 'uncommitted'], $this->stage->ended('queue:'));
      // On Drupal's own connection, the history is rolled back too.
      if (!$this->isMysql()) {
        $this->assertStore('drucron_test:a', 'portable');
      }
      $this->open->rollBack();
      $this->open = NULL;
      if ($this->isMysql()) {
        $this->assertStore('drucron_test:a', 'portable');
      }
      $this->assertSame(array_fill_keys($rest, 0), $this->items('a'), "Open before the run, $level.");
      $this->assertNothingIsHeld();
    }
  }

  /**
   * Tests a slow worker, whose lease is renewed after its snapshot was taken.
   */
  public function testRenewalDuringTransaction(): void {
    $this->requireMysql('it is about the heartbeat');
    $this->config('drucron.settings')->set('dead_after', '1s')->save();
    $begin = self::calling(function (): void {
      $this->open = $this->begin('REPEATABLE READ');
    });
    $this->cronInLargeBatch([$begin, 'sleep 1.5'], self::ids('rest', 30), ['a' => 2]);
    $this->open = NULL;
    $this->assertArrayNotHasKey('it', $this->items('a'), $this->log());
  }

  /**
   * Tests that unstarted items are claimable at once, in their order.
   */
  public function testUnstartedItems(): void {
    $rest = self::ids('rest', 300);
    $this->cronInLargeBatch('suspend', $rest);
    $this->assertSame(array_fill_keys(['it', ...$rest], 0), $this->items('a'));
    $this->assertSame('it', $this->queue()->claimItem()->data['id']);
    $this->assertSame('rest1', $this->queue()->claimItem()->data);
    $this->assertStore('drucron_test:a');

    $this->cronInLargeBatch('sleep 2', $rest, ['a' => 2]);
    $this->assertSame(array_fill_keys($rest, 0), $this->items('a'));
    $this->assertSame('rest1', $this->queue()->claimItem()->data);
    $this->assertStore('drucron_test:a');
  }

  /**
   * Runs the fast items, the item "it" with these steps, and the rest.
   *
   * Batches are sized by time, so "it" can fall at the very end of one, which
   * shows nothing. Then it is tried again, in another place.
   */
  private function cronInLargeBatch(string|array $steps, array $rest, ?array $queues = NULL): void {
    $leased = 0;
    $measure = self::calling(function () use (&$leased): void {
      $leased = (int) $this->database->query('SELECT COUNT(*) FROM {queue} WHERE [expire] <> 0')->fetchField();
    });
    $it = ['id' => 'it', 'do' => [$measure, ...(array) $steps]];
    for ($tries = 0; $leased <= ($this->isMysql() ? 20 : 0); $tries++) {
      $this->assertLessThan(20, $tries, 'The item is never in a large batch.');
      $this->ahead = $this->isMysql() ? 2000 - 37 * $tries : 20;
      $this->open = NULL;
      $this->reset($queues);
      $this->enqueue('a', ...self::ids('fast', $this->ahead), ...[$it], ...$rest);
      $this->assertTrue($this->cron());
    }
  }

  /**
   * The levels to try. Drupal offers a choice on MySQL alone.
   */
  private function isolationLevels(): array {
    return $this->isMysql() ? ['READ COMMITTED', 'REPEATABLE READ'] : ['default'];
  }

  /**
   * Starts a transaction and reads, which fixes its snapshot.
   */
  private function begin(string $level): object {
    if ($this->isMysql()) {
      $this->database->query("SET SESSION TRANSACTION ISOLATION LEVEL $level");
    }
    $transaction = $this->database->startTransaction();
    $this->database->query('SELECT COUNT(*) FROM {watchdog}')->fetchField();
    return $transaction;
  }

  /**
   * Asserts that the next run is not kept out.
   */
  private function assertNothingIsHeld(): void {
    $this->database->delete('queue')->execute();
    $this->assertTrue($this->cron(), $this->log());
  }

  /**
   * The queue, as a worker gets it.
   */
  private function queue(): QueueInterface {
    return \Drupal::queue('drucron_test:a');
  }

}
