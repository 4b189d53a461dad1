<?php

declare(strict_types=1);

namespace Drucron\Tests\Upgrade;

use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Site;
use Drucron\Tests\System\Support\Wait;
use PHPUnit\Framework\TestCase;

/**
 * A site that release 2 has really worked on loses nothing in the upgrade.
 */
final class FromRelease2Test extends TestCase {

  private const A = 'queue:drucron_test:a';
  private const HOOK = 'drucron_test_cron';

  /**
   * The site, which starts with release 2's module and extension.
   */
  private Site $site;

  /**
   * Works under release 2, upgrades as the changelog says, and goes on.
   */
  public function testUpgrade(): void {
    $this->site = new Site(getenv('DRUCRON_SITE'));
    $stage = $this->site->stage;
    $this->assertSame('2.0.0', $this->site->evaluate('return phpversion("drucron")'));
    $this->liveUnderRelease2();
    $stored = $this->stored();
    $failed = $this->failedItems();
    $this->assertSame(['aside', 'aside', 'failing'], array_column($failed, 0));

    $this->switchCode();
    $this->assertSame(4, ($early = $this->command('run'))->wait(), $early->describe());
    $this->assertStringContainsString('Run the database updates', $early->errors() . $early->output());
    $this->update();

    $this->assertSame($stored, $this->stored($stored));
    $this->assertSame($failed, $this->failedItems());
    $this->assertTablesAreAsNew();
    $this->assertSame([], $this->site->evaluate('
      $validate = fn ($name) => iterator_to_array(Drupal::service("config.typed")->get($name)->validate());
      return array_map(strval(...), array_merge(...array_map($validate, Drupal::configFactory()->listAll("drucron"))))'));
    foreach (['status', 'metrics'] as $name) {
      $this->command($name)->succeed();
    }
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

    // Release 3 cannot read its recorder, and so waits out its silence.
    $this->site->configure(['max_deaths' => 3, 'lock_timeout' => '10s']);
    $this->site->enqueue('b', ['id' => 'in hand', 'do' => 'wait never', 'times' => 1], 'behind');
    $cron = $this->site->startCron();
    Wait::until(fn () => in_array('in hand', $this->site->stage->started(), TRUE), 'the item in hand');
    $cron->killAll();
  }

  /**
   * Puts this checkout's module and extension in the place of the old ones.
   */
  private function switchCode(): void {
    unlink($link = "{$this->site->directory}/web/modules/contrib/drucron");
    symlink(dirname(__DIR__, 2) . '/drupal', $link);
    file_put_contents("{$this->site->directory}/php.d/drucron.ini", 'extension = "' . getenv('DRUCRON_NEW_EXTENSION') . '"');
  }

  /**
   * Runs the updates: with Drush where the code base has it.
   */
  private function update(): void {
    if (is_dir("{$this->site->directory}/vendor/drush/drush")) {
      $this->site->start('drush', 'updatedb', '--yes')->succeed(300);
      return;
    }
    $this->site->forgetContainers();
    $this->site->evaluate('
      Drupal::moduleHandler()->loadInclude("drucron", "install");
      drucron_update_10002();
      Drupal::service("update.update_hook_registry")->setInstalledVersion("drucron", 10002);
      drupal_flush_all_caches()');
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

  /**
   * On MySQL, each table has the columns and keys that a new site gets.
   */
  private function assertTablesAreAsNew(): void {
    $tables = $this->site->env['DB_KIND'] !== 'mariadb' ? [] : $this->site->evaluate('
      Drupal::moduleHandler()->loadInclude("drucron", "install");
      foreach (drucron_schema() as $name => $table) {
        Drupal::database()->schema()->createTable("new_$name", $table);
      }
      return array_keys(drucron_schema())');
    $lines = fn (string $table) => preg_filter('/^  (.*?)( COMMENT .*|,)?$/', '$1', explode("\n", $this->site->sql("SHOW CREATE TABLE $table")[0]['Create Table']));
    foreach ($tables as $table) {
      $this->assertEqualsCanonicalizing(array_values($lines("new_$table")), array_values($lines($table)), $table);
    }
  }

  /**
   * Starts drucron:NAME, of the release that the site has now.
   */
  private function command(string $name, string ...$arguments): Process {
    $root = "{$this->site->directory}/web";
    return $this->site->start('php', "$root/modules/contrib/drucron/bin/drucron", "--root=$root", "drucron:$name", ...$arguments);
  }

}
