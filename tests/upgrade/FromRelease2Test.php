<?php

declare(strict_types=1);

namespace Drucron\Tests\Upgrade;

use Drucron\Tests\System\Support\UpgradeTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * A site that release 2 has really worked on loses nothing in the upgrade.
 */
final class FromRelease2Test extends UpgradeTestCase {

  private const A = 'queue:drucron_test:a';
  private const HOOK = 'drucron_test_cron';

  /**
   * Works under release 2, upgrades as the changelog says, and goes on.
   */
  public function testUpgrade(): void {
    $stage = $this->site->stage;
    $this->assertSame('2.0.0', $this->site->evaluate('return phpversion("drucron")'));
    $this->liveUnderRelease2();
    $stored = $this->stored();
    $failed = $this->failedItems();
    $this->assertSame(['aside', 'aside', 'failing'], array_column($failed, 0));

    $this->upgrade();
    $this->assertSame($stored, $this->stored($stored));
    $this->assertSame($failed, $this->failedItems());
    $this->assertStringContainsString('Scripted failure', $this->command('log', self::A)->succeed());

    // Only the killed run's items run: none set aside, paused or not due.
    $before = count($stage->started());
    Wait::until(fn () => $this->site->cron() && in_array('in hand', $stage->ended(), TRUE), 'the item of the killed run');
    $since = array_slice($stage->started(), $before);
    $this->assertSame([], array_intersect($since, ['fatal', 'hopeless', 'paused', self::HOOK]));

    $this->command('retry', self::A)->succeed();
    $this->command('retry', 'drucron_test:d')->succeed();
    $this->command('resume', 'drucron_test:c')->succeed();
    $this->command('run')->succeed();
    $this->assertSame([], $this->site->sql('SELECT name FROM queue'));
    $this->assertEqualsCanonicalizing(['good', 'flaky', 'fatal', 'hopeless', 'paused', 'in hand', 'behind'], $stage->ended('queue:'));
  }

  /**
   * Leaves history, failures, set-aside items, a pause and a killed run.
   */
  private function liveUnderRelease2(): void {
    $this->site->install('drucron_test', 'drucron_test_late', 'drucron_ui', 'drucron_alerts');
    $this->site->configure(['max_deaths' => 1, 'dead_after' => '2s'], [
      self::HOOK => ['schedule' => '30d'],
      self::A => ['rate' => '1000/s', 'concurrency' => 2],
      'queue:drucron_test:d' => ['max_attempts' => 1],
    ], ['a' => 600, 'b' => 600, 'c' => 600, 'd' => 600]);
    $this->site->evaluate('Drupal::queue("drucron_test:c")->createItem("paused")');
    $this->command('pause', 'drucron_test:c')->succeed();
    $this->site->enqueue('a', ['id' => 'fatal', 'do' => 'kill', 'times' => 1]);
    $this->command('run')->wait();
    $this->site->enqueue('a', 'good', ['id' => 'flaky', 'do' => 'throw', 'times' => 1]);
    $this->site->enqueue('d', ['id' => 'hopeless', 'do' => 'throw', 'times' => 1]);
    $this->command('run')->wait();

    // A later release cannot read its recorder, and so waits out its silence.
    $this->site->configure(['max_deaths' => 3, 'lock_timeout' => '10s']);
    $this->site->enqueue('b', ['id' => 'in hand', 'do' => 'wait never', 'times' => 1], 'behind');
    $cron = $this->site->startCron();
    Wait::until(fn () => in_array('in hand', $this->site->stage->started(), TRUE), 'the item in hand');
    $cron->killAll();
  }

  /**
   * The rows that must survive, in the columns of an earlier result if given.
   */
  private function stored(array $earlier = []): array {
    $orders = [
      'queue' => 'item_id',
      'drucron_history' => 'id',
      'drucron_failure' => 'job, item',
      'drucron_schedule' => 'job',
    ];
    foreach ($orders as $table => $order) {
      $columns = $earlier ? implode(', ', array_keys($earlier[$table][0])) : '*';
      $this->assertNotEmpty($rows[$table] = $this->site->sql("SELECT $columns FROM $table ORDER BY $order"), $table);
    }
    return $rows + ['jobs' => $this->site->value("SELECT data FROM config WHERE name = 'drucron.jobs'")];
  }

  /**
   * The state, the attempts and the error of each failed item, as listed.
   */
  private function failedItems(): array {
    $list = fn (string $queue) => json_decode($this->command('failed', "drucron_test:$queue", '--format=json')->succeed(), TRUE);
    $items = array_map(fn ($item) => [$item['state'], $item['attempts'], $item['error']], [...$list('a'), ...$list('d')]);
    sort($items);
    return $items;
  }

}
