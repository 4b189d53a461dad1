<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Kernel;

use Drupal\Core\Queue\DatabaseQueue;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron_test\FrozenTime;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;

/**
 * Items that keep failing or cannot be read, on both stores.
 *
 * @group drucron
 */
#[Group('drucron')]
#[RunTestsInSeparateProcesses]
final class FailingItemsTest extends CronTestBase {

  /**
   * The store of each queue, where it does not depend on the database.
   */
  private const STORES = ['a' => NULL, 'b' => 'portable'];

  /**
   * The clock.
   */
  private FrozenTime $time;

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->makePortable('b');
    $this->time = $this->freezeTime();
  }

  /**
   * Tests the growing delays, and the maximum of attempts.
   */
  public function testAttempts(): void {
    foreach (self::STORES as $queue => $store) {
      $this->reset();
      $this->enqueue($queue, ['id' => 'bad', 'do' => 'throw', 'times' => 11]);
      $delays = [];
      while ($this->cron() && ($expire = $this->items($queue)['bad'] ?? NULL) && count($delays) < 12) {
        $delays[] = $expire - $this->time->now;
        $record = $this->database->query('SELECT * FROM {drucron_failure}')->fetchObject();
        $this->assertEquals(count($delays), $record->attempts);
        $this->assertStringContainsString('RuntimeException: Scripted failure of bad.', $record->error);
        $this->time->now = $expire + 1;
      }
      $this->assertSame([15, 15, 15, 60, 120, 240, 480, 960, 1920, 3600, 3600], $delays);
      $this->assertSame(['bad'], $this->stage->ended('queue:'));
      $this->assertSame([], $this->states(), 'Success clears the record.');
      $this->assertStore("drucron_test:$queue", $store);

      $this->reset();
      \Drupal::service(JobSettings::class)->save("queue:drucron_test:$queue", ['max_attempts' => 2]);
      $this->enqueue($queue, ['id' => 'bad', 'do' => 'throw']);
      for ($run = 0; $run < 4; $run++) {
        $this->cron();
        $this->time->now += 86400;
      }
      $this->assertSame(['bad', 'bad'], $this->stage->started('queue:'));
      $this->assertSame(['bad'], array_keys($this->items($queue)));
      $this->assertSame(['aside'], $this->states());
      $this->assertSame(1, substr_count($this->log(), 'was set aside'));
    }
  }

  /**
   * Tests payloads that do not unserialize, a real FALSE, and what is logged.
   */
  public function testPayloads(): void {
    ini_set('zend.exception_ignore_args', '0');
    ini_set('zend.exception_string_param_max_len', '1000');
    foreach (self::STORES as $queue => $store) {
      $this->reset();
      $this->addRaw($queue, 'a:1:{s:6:"secret', '', 'O:7:"Closure":1:{s:6:"secret";i:1;}');
      $this->enqueue($queue, FALSE, NULL, 'fine');
      $this->cronWithoutWarnings();
      $this->assertSame(['false', 'null', 'fine'], $this->stage->started('queue:'));
      $this->assertSame(['aside', 'aside', 'aside'], $this->states(), "Queue $queue: " . $this->log());
      $this->assertStore("drucron_test:$queue", $store);

      $this->time->now += 86400;
      $this->cronWithoutWarnings();
      $this->assertCount(3, $this->stage->started('queue:'));
      $this->assertEquals(3, \Drupal::queue("drucron_test:$queue")->numberOfItems());
      $this->assertNothingIsWrittenOf('secret');
    }

    // The step is an argument in the exception's trace.
    $this->enqueue('a', ['id' => 'bad', 'do' => 'php $secret = 1; throw new Exception("Failed.")']);
    $this->cron();
    $this->assertStringContainsString('Exception: Failed.', $this->log());
    $this->assertNothingIsWrittenOf('secret');
  }

  /**
   * Tests that the portable store leaves alone an item that is now another's.
   */
  public function testOutlastedLease(): void {
    $outlast = self::calling(function (): void {
      $this->time->now += 86401;
    });
    $rival = self::calling(function (): void {
      \Drupal::queue('drucron_test:b')->garbageCollection();
      \Drupal::queue('drucron_test:b')->claimItem(600);
    });
    foreach (['suspend' => NULL, 'delay 5' => 5] as $step => $delay) {
      $this->reset();
      $this->enqueue('b', ['id' => 'slow', 'do' => [$outlast, $rival, $step]]);
      $this->cron();
      $this->assertSame(['slow' => $this->time->now + 600], $this->items('b'), $step);

      $this->reset();
      $this->enqueue('b', ['id' => 'slow', 'do' => [$outlast, $step]]);
      $this->cron();
      $this->assertSame(['slow' => $delay ? $this->time->now + $delay : 0], $this->items('b'), "$step, with no rival");
      $this->assertStore('drucron_test:b', 'portable');
    }
  }

  /**
   * Tests that uninstalling leaves a stock site with every item in place.
   */
  public function testUninstall(): void {
    foreach (array_keys(self::STORES) as $queue) {
      \Drupal::service(JobSettings::class)->save("queue:drucron_test:$queue", ['max_attempts' => 1]);
      $this->enqueue($queue, ['id' => "aside-$queue", 'do' => 'throw', 'times' => 1]);
      $this->enqueue($queue, ['id' => 'later', 'do' => 'delay 999999999']);
    }
    $this->cron();
    $this->assertEqualsCanonicalizing(['aside', 'aside', 'delayed', 'delayed'], $this->states());
    $later = $this->time->now + 999999999;

    \Drupal::service('module_installer')->uninstall(['drucron']);
    $this->assertSame(['aside-a' => 0, 'later' => $later], $this->items('a'));
    $this->assertSame(['aside-b' => 0, 'later' => $later], $this->items('b'));
    $this->assertSame([], array_filter(array_keys(drucron_schema()), $this->database->schema()->tableExists(...)));
    $this->assertSame([], \Drupal::configFactory()->listAll('drucron.'));
    $this->assertSame([], preg_grep('/drucron/', array_keys(\Drupal::keyValue('state')->getAll())));
    $this->assertSame(DatabaseQueue::class, \Drupal::queue('any')::class);
    $this->assertStringStartsWith('Drupal\\Core\\', \Drupal::service('cron')::class);
    $this->assertTrue($this->cron());
    $this->assertSame(['aside-a', 'aside-b'], $this->stage->ended('queue:'));
  }

  /**
   * Adds items whose stored form is given.
   */
  private function addRaw(string $queue, string ...$stored): void {
    foreach ($stored as $data) {
      $this->database->insert('queue')->fields(['name' => "drucron_test:$queue", 'data' => $data, 'created' => 1])->execute();
    }
  }

  /**
   * Runs cron. PHPUnit would take unserialize()'s warning for a failure.
   */
  private function cronWithoutWarnings(): void {
    set_error_handler(fn ($level, $message) => str_contains($message, 'Error at offset'));
    $this->assertTrue($this->cron());
    restore_error_handler();
  }

  /**
   * The state of each failure record.
   */
  private function states(): array {
    return $this->database->query('SELECT [state] FROM {drucron_failure}')->fetchCol();
  }

  /**
   * Asserts that neither a text nor the password is in the log or the history.
   */
  private function assertNothingIsWrittenOf(string $text): void {
    foreach (['watchdog', 'drucron_history', 'drucron_failure'] as $table) {
      $rows = print_r($this->database->select($table)->fields($table)->execute()->fetchAll(), TRUE);
      foreach (array_filter([$text, $this->database->getConnectionOptions()['password'] ?? '']) as $secret) {
        $this->assertStringNotContainsString($secret, $rows, $table);
      }
    }
  }

}
