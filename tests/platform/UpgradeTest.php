<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\PlatformTestCase;

/**
 * What earlier releases stored opens whole, and cron is safe until it does.
 */
final class UpgradeTest extends PlatformTestCase {

  /**
   * Tests the update from format 1.
   */
  public function testFormat1(): void {
    $this->site->install('drucron_platform_test');
    $this->site->addSettings('$settings["queue_service_drucron_test:c"] = "queue.platform_receipt"');
    $this->site->start('script', __DIR__ . '/format-1.php')->succeed();
    $history = $this->site->sql('SELECT job, started, outcome, error FROM drucron_history ORDER BY id');
    $marks = $this->site->sql('SELECT * FROM drucron_schedule');
    try {
      $this->site->enqueue('b', 'between');
      $this->assertTrue($this->site->cron());
      $this->assertSame(['between'], $this->stage->started(), 'One hook is off, and the other not due.');
      $this->assertStringContainsString('Run the database updates', $this->site->log('cron'));
      $this->assertEnds(4, 'Run the database updates', $this->command('run', '--force'));
      $this->assertEnds(2, 'Run the database updates', $this->command('health'));
    }
    finally {
      $this->update();
    }

    $failed = json_decode($this->command('failed', self::QUEUE, '--format=json')->succeed(), TRUE);
    $facts = array_map(fn ($item) => [$item['state'], $item['attempts'], $item['error'], $item['held']], $failed);
    $this->assertSame([['failing', 4, 'It threw', FALSE], ['aside', 3, 'It was killed', FALSE]], $facts);
    $this->assertSame($history, $this->site->sql('SELECT job, started, outcome, error FROM drucron_history ORDER BY id'));

    $this->site->sql('UPDATE queue SET expire = 0 WHERE expire < ?', time() + 100);
    $this->site->configure(jobs: ['queue:drucron_test:c' => ['enabled' => TRUE]]);
    $this->assertEnds(0, 'Retried 2 items', $this->command('retry', self::QUEUE));
    $this->assertTrue($this->site->cron());
    $this->assertSame(['between', 'failing', 'aside', 'heir'], $this->stage->started());
    $this->assertSame($marks, $this->site->sql('SELECT * FROM drucron_schedule'));
    $this->assertEnds(0, 'Retried 1 item', $this->command('retry', 'drucron_test:c'));
    $this->assertTrue($this->site->cron());
    $this->assertContains('aside elsewhere', $this->stage->ended());
  }

  /**
   * Tests the update from format 2.
   */
  public function testFormat2(): void {
    $this->site->install('drucron_platform_test');
    $this->site->addSettings('$settings["queue_service_drucron_test:c"] = "queue.platform_receipt"');
    $fresh = $this->columns();
    $this->site->start('script', __DIR__ . '/format-2.php')->succeed();
    $tables = ['history', 'failure', 'schedule', 'backlog'];
    $before = array_map(fn (string $table) => $this->site->sql("SELECT * FROM drucron_$table ORDER BY 1, 2"), $tables);
    $modules = $this->site->column($installed = "SELECT name FROM key_value WHERE collection = 'system.schema' ORDER BY name");
    $slot = $this->site->value('SELECT slot FROM drucron_pace');
    try {
      $this->assertEnds(4, 'Run the database updates', $this->command('run', '--force'));
      $this->assertEnds(2, 'Run the database updates', $this->command('health'));
    }
    finally {
      $this->update();
    }

    $this->assertSame($fresh, $this->columns());
    $this->assertSame($modules, $this->site->column($installed));
    foreach ($before as $index => $rows) {
      $columns = implode(', ', array_keys($rows[0]));
      $this->assertSame($rows, $this->site->sql("SELECT $columns FROM drucron_$tables[$index] ORDER BY 1, 2"));
    }
    $this->assertSame($slot, $this->site->value('SELECT next_start FROM drucron_pace'));
    $failed = json_decode($this->command('failed', self::QUEUE, '--format=json')->succeed(), TRUE);
    $this->assertSame(
      [['failing', 4, FALSE], ['suspect', 1, FALSE], ['aside', 3, FALSE]],
      array_map(fn ($item) => [$item['state'], $item['attempts'], $item['held']], $failed),
    );
    $this->assertEnds(0, 'No stock.', $this->command('log', self::A));

    $this->site->enqueue('b', 'paused');
    $this->command('run')->succeed();
    $this->assertSame(['suspect'], $this->stage->started(), 'One hook is off, and the other not due.');
    $this->assertEnds(0, 'Retried 2 items', $this->command('retry', self::QUEUE));
    $this->assertEnds(0, 'Retried 1 item', $this->command('retry', 'drucron_test:c'));
    $this->assertTrue($this->site->cron());
    $this->assertSame(['suspect', 'failing', 'aside', 'aside elsewhere'], $this->stage->ended());
  }

  /**
   * Tests the update from format 3.
   */
  public function testFormat3(): void {
    $fresh = $this->columns();
    $this->site->start('script', __DIR__ . '/format-3.php')->succeed();
    $tables = ['history', 'failure', 'schedule', 'pace', 'rotation'];
    $before = array_map(fn (string $table) => $this->site->sql("SELECT * FROM drucron_$table"), $tables);
    $items = $this->site->items('a');
    try {
      $this->assertEnds(4, 'Run the database updates', $this->command('run', '--force'));
    }
    finally {
      $this->update();
    }

    $this->assertSame($fresh, $this->columns());
    foreach ($before as $index => $rows) {
      $this->assertSame($rows, $this->site->sql('SELECT ' . implode(', ', array_keys($rows[0])) . " FROM drucron_$tables[$index]"));
    }
    $this->assertSame(['held' => 0] + $items, $this->site->items('a'));
    $this->assertEnds(0, 'Retried 1 item', $this->command('retry', self::QUEUE));
    $this->assertTrue($this->site->cron());
    $this->assertSame(['held', 'aside'], $this->stage->ended());
  }

  /**
   * Tests that core's loop keeps to the options, in a PHP without drucron.so.
   */
  public function testWithoutExtension(): void {
    $this->site->configure(jobs: [
      self::HOOK => ['schedule' => '30d'],
      self::LATE => ['enabled' => FALSE],
      self::B => ['enabled' => FALSE],
    ]);
    $this->site->enqueue('a', 'on');
    $this->site->enqueue('b', 'off');
    $this->withoutExtension(function (): void {
      $this->assertFalse($this->site->evaluate('return extension_loaded("drucron")'));
      $this->assertSame([TRUE, TRUE], [$this->site->cron(), $this->site->cron()]);
    });
    $this->assertTrue($this->site->cron());
    $this->assertSame([self::HOOK, 'on'], $this->stage->started());
  }

  /**
   * The columns of each of the module's tables, sorted.
   */
  private function columns(): array {
    return $this->site->evaluate('
      Drupal::moduleHandler()->loadInclude("drucron", "install");
      foreach (array_keys(drucron_schema()) as $table) {
        $rows = Drupal::database()->getClientConnection()->query("SELECT * FROM $table WHERE 1 = 0");
        $columns[$table] = array_map(fn ($index) => $rows->getColumnMeta($index)["name"], range(0, $rows->columnCount() - 1));
        sort($columns[$table]);
      }
      return $columns');
  }

  /**
   * Runs the module's pending updates.
   */
  private function update(): void {
    $this->site->evaluate('
      Drupal::moduleHandler()->loadInclude("drucron", "install");
      $registry = Drupal::service("update.update_hook_registry");
      foreach ($registry->getAvailableUpdates("drucron") as $number) {
        if ($number <= $registry->getInstalledVersion("drucron")) {
          continue;
        }
        "drucron_update_$number"();
        $registry->setInstalledVersion("drucron", $number);
      }');
  }

}
