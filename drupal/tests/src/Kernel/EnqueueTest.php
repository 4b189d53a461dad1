<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drupal\Core\Database\Database;
use Drupal\Core\Datetime\DrupalDateTime;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Queue\Expire;
use Drupal\drucron\Queue\HeldItems;
use Drupal\drucron_enqueue\Command\GroupCommand;
use Drupal\drucron_enqueue\Enqueuer;
use Drupal\drucron_enqueue\Event\GroupFinishedEvent;
use Drupal\drucron_enqueue\GroupFinisher;
use Drupal\drucron_enqueue\GroupState;
use Drupal\drucron_enqueue\Hook\EnqueueHooks;
use Drupal\drucron_enqueue\RefusedException;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use Symfony\Component\Console\Tester\CommandTester;

/**
 * Tests what the enqueuer accepts, and what operators see of groups.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class EnqueueTest extends OperatorTestBase {

  private const QUEUE = 'drucron_test:a';

  /**
   * {@inheritdoc}
   */
  protected static $modules = ['drucron_enqueue', 'drucron_enqueue_test'];

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $tables = ['drucron_key', 'drucron_group', 'drucron_group_item', 'drucron_shared_item'];
    $this->installSchema('drucron_enqueue', $tables);
  }

  /**
   * An item that a hook holds keeps out the hook's own copy, but no editor's.
   */
  public function testKeyOfHeldItem(): void {
    $add = fn (): bool => $this->container->get(Enqueuer::class)->add(self::QUEUE, 'item', key: 1);
    HeldItems::$expire = Expire::heldBy('drucron_test_cron', time() + 900);
    $this->assertSame([TRUE, FALSE], [$add(), $add()]);
    HeldItems::$expire = 0;
    $this->assertSame([TRUE, FALSE], [$add(), $add()]);
  }

  /**
   * Delays as they are written, wrong arguments, and other backends.
   */
  public function testArguments(): void {
    $this->setSetting('queue_service_elsewhere', 'queue.memory');
    $this->setSetting('queue_service_drucron_test:c', 'queue.memory');
    $this->makePortable('b');
    $time = $this->freezeTime();
    $enqueuer = $this->container->get(Enqueuer::class);
    $date = new \DateTimeImmutable('@' . ($time->now + 600));
    $delays = [
      600, 599.2, '600', ' 10 Minutes ', 'PT10M', '9m 60s',
      $date, DrupalDateTime::createFromTimestamp($time->now + 600), $date->format(DATE_ATOM), $date->format(DATE_RFC2822),
    ];
    foreach ($delays as $index => $delay) {
      $enqueuer->add(self::QUEUE, "later$index", delay: $delay);
    }
    foreach ([0, -5, '0s', new \DateTime('2001-01-01'), '2001-01-01'] as $index => $delay) {
      $enqueuer->add(self::QUEUE, "now$index", delay: $delay);
    }
    $time->now += 599;
    $this->cron();
    $this->assertSame(['now0', 'now1', 'now2', 'now3', 'now4'], $this->stage->started(self::A));
    $time->now++;
    $this->cron();
    $this->assertCount(15, $this->stage->started(self::A));

    $group = $enqueuer->group('Any');
    $wrong = [
      'not a duration' => ['delay' => 'soon'],
      'no fixed length' => ['delay' => '1 month'],
      'no such date' => ['delay' => '2031-02-30'],
      'as a date' => ['delay' => $time->now + 600],
      'ten years' => ['delay' => NAN],
      'is empty' => ['key' => ''],
      'is null' => ['key' => fn () => NULL],
      'ASCII' => ['queue' => 'größe'],
      'no group 99' => ['group' => 99],
      'cannot delay' => ['queue' => 'drucron_test:b', 'delay' => 5],
      'cannot keep keys' => ['queue' => 'drucron_test:b', 'key' => 'k'],
      'cannot keep groups' => ['queue' => 'drucron_test:b', 'group' => $group],
    ];
    $usual = ['queue' => self::QUEUE, 'payloads' => [1]];
    foreach ($wrong as $cause => $arguments) {
      $this->assertRefused($cause, fn () => $enqueuer->addAll(...$arguments + $usual));
    }
    $this->assertRefused('label', fn () => $enqueuer->group(' '));
    $transaction = $this->database->startTransaction();
    $this->assertRefused('cannot roll back', fn () => $enqueuer->add('elsewhere', 1));
    $this->assertSame([[], []], [$this->items('a'), $this->items('b')]);
    $this->assertSame(2, $enqueuer->addAll('drucron_test:b', ['x', 'y']));
    unset($transaction);
    $this->assertSame([2, 2], [$enqueuer->addAll('elsewhere', [1, 2]), \Drupal::queue('elsewhere')->numberOfItems()]);

    $this->assertRefused("core's table", fn () => $this->container->get(JobSettings::class)->save('queue:drucron_test:c', ['unique' => 'yes']));
    $this->config('drucron.jobs')->set('jobs.queue:drucron_test:c.unique', TRUE)->save();
    $imported = $this->container->get(JobRepository::class)->queues()['queue:drucron_test:c'];
    $this->assertSame([FALSE, ['unique']], [$imported->options->unique, array_keys($imported->problems)]);
  }

  /**
   * A key waits with its item, runs with it, and is pruned when it is gone.
   */
  public function testKeys(): void {
    $time = $this->freezeTime();
    $enqueuer = $this->container->get(Enqueuer::class);
    $add = fn (): bool => $enqueuer->add(self::QUEUE, ['id' => 'again', 'do' => 'delay 0'], key: 'k');
    $add();
    $this->cron();
    $this->assertFalse($add());
    $time->now++;
    $lease = $this->container->get(JobRepository::class)->queues()[self::A]->lease;
    $this->database->update('queue')->fields(['expire' => $time->now + $lease])->execute();
    $this->assertTrue($add(), 'A lease right after the delay is no wait.');

    $enqueuer->addAll('no_worker', range(1, 4000), key: fn (int $id) => $id);
    $left = function (int $seconds) use ($time): int {
      $time->now += $seconds;
      $this->container->get(EnqueueHooks::class)->cron();
      $this->database->delete('queue')->execute();
      return (int) $this->database->query('SELECT COUNT(*) FROM {drucron_key}')->fetchField();
    };
    $this->assertSame([4001, 4001, 0], [$left(0), $left(1), $left(1)]);
  }

  /**
   * Progress, the finding for an open group, the command, and pruning.
   */
  public function testOperators(): void {
    $time = $this->freezeTime();
    $enqueuer = $this->container->get(Enqueuer::class);
    $group = $enqueuer->group('Sync "all"');
    $enqueuer->addAll(self::QUEUE, self::ids('x', 2000), group: $group);
    $this->assertNull($group->progress()->secondsLeft);
    $this->setExpire('x2000', Expire::ASIDE);
    $this->database->delete('queue')->condition('item_id', 1499, '<=')->execute();
    $this->database->update('queue')->fields(['created' => 5])->condition('item_id', 1600)->execute();
    $time->now += 600;

    $this->assertMatchesRegularExpression('/Sync "all" +1 +open +1,500 of 2,000 +1,499 +1 +0 +500 +3m 20s/', $this->command(0, 'status'));
    $entry = json_decode($this->command(0, 'status', ['--format' => 'json']), TRUE)['groups'][0];
    $expected = ['total' => 2000, 'waiting' => 500, 'secondsLeft' => 200, 'state' => 'open'];
    $this->assertEquals($expected, array_intersect_key($entry, $expected));
    $metrics = $this->command(0, 'metrics');
    $this->assertStringContainsString('drucron_group_items{group="Sync \"all\"",id="1",state="waiting"} 500', $metrics);
    $this->assertStringContainsString('drucron_group_seconds_left{group="Sync \"all\"",id="1"} 200', $metrics);
    $this->assertStringNotContainsString('group-never-closed', $metrics);
    $time->now += 3000;
    $this->assertMatchesRegularExpression('/was never closed.*drush drucron:group cancel 1\n.*#group-never-closed/s', $this->command(0, 'status'));

    $command = new CommandTester($this->container->get(GroupCommand::class));
    $run = fn (string $action, string $id, array $more = []): int => $command->execute(compact('action', 'id') + $more, ['interactive' => FALSE]);
    $this->assertSame([2, 2, 2, 1], [$run('stop', '1'), $run('close', '7'), $run('close', 'Sync'), $run('cancel', '1')]);
    $this->assertSame(500, $group->progress()->waiting);
    $this->assertSame(0, $run(' Cancel', '#1', ['--yes' => TRUE]));

    $enqueuer->addAll('drucron_test:b', [1, 2], group: $emptied = $enqueuer->group('Emptied'));
    $emptied->close();
    \Drupal::queue('drucron_test:b')->deleteQueue();
    $forgotten = $enqueuer->group('Forgotten');
    $enqueuer->add('no_worker', 1, group: $busy = $enqueuer->group('Busy'));
    $this->cron();
    $this->assertSame([
      'Sync "all": 1499 done, 1 failed, 500 discarded of 2000, cancelled',
      'Emptied: 0 done, 0 failed, 2 discarded of 2',
    ], $this->stage->notes('group'));

    $left = function (int $days) use ($time): array {
      $time->now += $days * 86400;
      $this->container->get(EnqueueHooks::class)->cron();
      return array_map(intval(...), $this->database->query('SELECT [id] FROM {drucron_group} ORDER BY [id]')->fetchCol());
    };
    $this->assertSame([[1, 2, 3, 4], [$forgotten->id, $busy->id], [$busy->id]], [$left(6), $left(2), $left(23)]);
    $this->assertEquals(1, $this->database->query('SELECT COUNT(*) FROM {drucron_group_item}')->fetchField());
    $this->assertStringContainsString('"Forgotten", whose final step never ran: it was never closed', $this->log());
  }

  /**
   * A group's row says what has become of it, and pauses do not slow its pace.
   */
  public function testDescription(): void {
    $time = $this->freezeTime();
    $enqueuer = $this->container->get(Enqueuer::class);
    $pauses = $this->container->get(Pauses::class);
    $row = fn (): string => implode('|', array_slice($this->read()->sections[0]->rows[0], 2));
    $enqueuer->addAll(self::QUEUE, range(1, 40), group: $group = $enqueuer->group('Sync'));
    $group->close();
    $this->assertSame('waiting|0 of 40|0|0|0|40|', $row());
    $this->database->delete('queue')->condition('item_id', 10, '<=')->execute();
    $time->now += 10;
    $this->assertSame('running|10 of 40|10|0|0|30|30s', $row());

    $pauses->pause(self::A);
    $time->now += 500;
    $pauses->pause(Pauses::ALL, 1000);
    $this->assertSame('paused|10 of 40|10|0|0|30|30s', $row());
    $pauses->resume(self::A);
    $time->now += 1005;
    $this->assertSame('running|10 of 40|10|0|0|30|45s', $row());
    $pauses->pause(Pauses::ALL);
    $pauses->resume(NULL);
    $pauses->pause('queue:drucron_test:b');
    $time->now += 1;
    $this->assertSame('running|10 of 40|10|0|0|30|48s', $row());

    $this->command(0, 'clear', ['queue' => self::QUEUE, '--yes' => TRUE]);
    $this->cron();
    $this->assertSame('incomplete|10 of 40|10|0|30|0|', $row());

    $answer = fn (bool $cancelled, int $failed, int $discarded): bool => (new GroupFinishedEvent(1, 'Sync', [], $cancelled, 3, 3 - $failed - $discarded, $failed, $discarded))->allSucceeded();
    $this->assertTrue($answer(FALSE, 0, 0));
    $this->assertSame([FALSE, FALSE, FALSE], [$answer(TRUE, 0, 0), $answer(FALSE, 1, 0), $answer(FALSE, 0, 1)]);
  }

  /**
   * An event whose errand is gone still comes, once; a failing one is no loss.
   */
  public function testLostErrands(): void {
    $enqueuer = $this->container->get(Enqueuer::class);
    $this->container->get(JobSettings::class)->save('queue:drucron_groups', ['max_attempts' => 1]);
    $enqueuer->group('Failing', ['do' => 'throw'])->close();
    $this->cron();
    $this->cron();
    $this->assertSame(['Failing'], $this->stage->started('group'), 'Its errand stays set aside.');

    ($group = $enqueuer->group('Cleared'))->close();
    $this->container->get(GroupFinisher::class)->endAll();
    $this->command(0, 'clear', ['queue' => 'drucron_groups', '--yes' => TRUE]);
    $this->assertSame(GroupState::Finishing, $group->progress()->state);
    $this->cron();
    $this->cron();
    $this->assertSame(['Failing', 'Failing', 'Cleared'], $this->stage->started('group'));
    $this->assertSame(GroupState::Finished, $group->progress()->state);
  }

  /**
   * A dropped copy is discarded with the item that a unique queue has kept.
   */
  public function testDiscardedCopies(): void {
    $enqueuer = $this->container->get(Enqueuer::class);
    $discard = fn () => $this->command(0, 'discard', ['target' => [self::QUEUE], '--yes' => TRUE]);
    $ways = ['Discarded' => $discard, 'Deleted' => \Drupal::queue(self::QUEUE)->deleteQueue(...), 'Plain' => $discard];
    foreach ($ways as $label => $remove) {
      $this->container->get(JobSettings::class)->save(self::A, ['unique' => $label !== 'Plain', 'max_attempts' => 1]);
      $enqueuer->add(self::QUEUE, $bad = ['id' => $label, 'do' => 'throw', 'times' => 1]);
      $enqueuer->addAll(self::QUEUE, [$bad, 'good'], group: $group = $enqueuer->group($label));
      $this->cron();
      $remove();
      $group->close();
      $this->cron();
    }
    $this->assertSame([
      'Discarded: 1 done, 0 failed, 1 discarded of 2',
      'Deleted: 1 done, 0 failed, 1 discarded of 2',
      'Plain: 2 done, 0 failed, 0 discarded of 2',
    ], $this->stage->notes('group'));
  }

  /**
   * Groups in which nothing happens add no statement to a run.
   */
  public function testIdleGroups(): void {
    $time = $this->freezeTime();
    $enqueuer = $this->container->get(Enqueuer::class);
    $this->container->get(JobSettings::class)->save('queue:drucron_test:b', ['unique' => TRUE, 'enabled' => FALSE]);
    $statementsWith = function (int $more) use ($enqueuer, $time): int {
      for ($n = 0; $n < $more; $n++) {
        $enqueuer->add('no_worker', $n, group: $closed = $enqueuer->group('Closed'));
        $closed->close();
        $enqueuer->add('no_worker', $n, group: $enqueuer->group('Open'));
        $enqueuer->add('drucron_test:b', $n, group: $cancelled = $enqueuer->group('Cancelled'));
        $cancelled->cancel();
      }
      $time->now += 40 * 86400;
      $this->cron();
      $time->now += 3600;
      Database::startLog('idle');
      $this->cron();
      return count(preg_grep('/drucron_group|queue/', array_column(Database::getLog('idle'), 'query')));
    };
    $few = $statementsWith(2);
    $this->assertGreaterThan(0, $few);
    $this->assertSame($few, $statementsWith(20));
    $this->database->delete('queue')->condition('item_id', 1)->execute();
    $this->cron();
    $this->assertSame(['Closed: 1 done, 0 failed, 0 discarded of 1'], $this->stage->notes('group'));
  }

  /**
   * Asserts that code throws, with a message that names the cause.
   */
  private function assertRefused(string $cause, \Closure $code): void {
    try {
      $code();
      $this->fail("Nothing was refused with: $cause");
    }
    catch (InvalidValueException | RefusedException $e) {
      $this->assertStringContainsString($cause, $e->getMessage());
    }
  }

}
