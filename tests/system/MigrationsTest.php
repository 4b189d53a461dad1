<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\CommandFileTestCase;
use Drucron\Tests\System\Support\Wait;
use Random\Engine\Mt19937;
use Random\Randomizer;

/**
 * Tests core's Migrate in jobs that are killed, stopped or out of time.
 */
final class MigrationsTest extends CommandFileTestCase {

  protected const MODULES = ['drucron_migrate_test', 'drucron_commands', 'migrate'];
  private const ROWS = 30;
  private const IMPORT = 'Drupal\drucron_migrate_test\Rows::import';

  /**
   * Kills the job's process, and stays in the row until its step is killed too.
   */
  private const KILL_JOB = 'php posix_kill(posix_getpgrp(), 9); sleep(90)';

  /**
   * {@inheritdoc}
   */
  protected function setUp(): void {
    parent::setUp();
    $this->site->evaluate('Drupal\drucron_migrate_test\Rows::reset($args[0])', self::ROWS);
  }

  /**
   * No kill loses a row, not even behind a high-water mark.
   */
  public function testKills(): void {
    $this->define("nightly:\n  steps:\n    - shell: ./script -r '" . self::IMPORT . "(\"marked\")'");
    $this->stage->setHook(self::HOOK, 'php ' . self::IMPORT . '("marked")');
    $victims = [
      ['nightly', 'kill'],
      ['nightly', self::KILL_JOB],
      [self::HOOK, 'kill'],
      [self::HOOK, 'exit'],
    ];
    $this->importThroughKills($victims);
  }

  /**
   * The same with Drush's command.
   */
  public function testKillsOfDrush(): void {
    $this->requireCommand('drush');
    $this->define("nightly:\n  steps:\n    - drush: migrate:import marked");
    $this->importThroughKills([['nightly', 'kill'], ['nightly', self::KILL_JOB], ['nightly', 'oom']]);
  }

  /**
   * A stop and a time limit wait for the row, and an update goes on from it.
   */
  public function testStops(): void {
    $this->define("nightly:\n  schedule: 1d\n  steps:\n    - shell: ./script -r '" . self::IMPORT . "(\"plain\", TRUE)'");
    $this->stopAndGoOn();

    $this->stage->clear();
    $this->site->configure([], [self::HOOK => ['time_limit' => '2s']]);
    $this->stage->setHook(self::HOOK, 'php ' . self::IMPORT . '("plain", TRUE)');
    $this->stage->setHook('row-5', 'php while (!Drucron\Process::shouldStop()) usleep(10000)', 1);
    $this->assertStringContainsString('time limit of 2 s', $this->report(1, 'run', self::HOOK)[self::HOOK]['error']);
    $this->assertSame([range(1, 5), 0], [$this->imported(), $this->migrationStatus('plain')]);
    $this->site->configure([], [self::HOOK => ['time_limit' => NULL]]);
    $this->report(0, 'run', self::HOOK);
    $this->assertSame(range(1, self::ROWS), $this->imported());
  }

  /**
   * The same with Drush's command, which must delete nothing when stopped.
   */
  public function testStopOfDrush(): void {
    $this->requireCommand('drush');
    $this->define("nightly:\n  schedule: 1d\n  steps:\n    - drush: migrate:import plain --update --delete");
    $this->stopAndGoOn();
  }

  /**
   * An update that never gets to its end still renews the rows that it reaches.
   */
  public function testUpdateThatNeverEnds(): void {
    $this->stage->setHook(self::HOOK, 'php ' . self::IMPORT . '("plain", TRUE, unreadableRow: 3)');
    $this->report(0, 'run', self::HOOK);
    $this->report(0, 'run', self::HOOK);
    $this->assertSame([1, 2, 1, 2], $this->imported());

    $this->stage->clear();
    $this->stage->setHook(self::HOOK, 'php ' . self::IMPORT . '("plain", TRUE)');
    $this->stage->setHook('row-3', 'kill');
    array_map(fn () => $this->report(1, 'run', self::HOOK), range(1, 3));
    $this->assertSame([1, 2, 1, 2], $this->imported(), 'The second run went on from the first, and got nowhere.');
  }

  /**
   * A migration that sets off another is still followed to its end.
   */
  public function testOneInsideAnother(): void {
    $this->stage->setHook(self::HOOK, 'php ' . self::IMPORT . '("marked")');
    $this->stage->setHook('row-3', 'php ' . self::IMPORT . '("plain")', 1);
    $this->report(0, 'run', self::HOOK);
    $this->assertCount(2 * self::ROWS, $this->imported());
    $mark = $this->site->value("SELECT value FROM key_value WHERE collection = 'migrate:high_water' AND name = 'marked'");
    $this->assertEquals(100 + self::ROWS / 3, unserialize($mark, ['allowed_classes' => FALSE]));
  }

  /**
   * A migration that a person has started is left alone, also after a job's.
   */
  public function testPerson(): void {
    $this->stage->setHook(self::HOOK, 'php ' . self::IMPORT . '("plain")');
    $this->stage->setHook('row-3', 'kill', 1);
    $this->site->startCron()->wait();
    $this->assertSame(1, $this->migrationStatus('plain'));
    $this->site->sql("DELETE FROM key_value WHERE collection = 'migrate_status'");

    $this->stage->setHook('row-7', 'wait go');
    $person = $this->site->startCode(self::IMPORT . '("plain")');
    $this->awaitStart('row-7');
    $this->command('run', self::HOOK)->wait();
    $this->assertSame([range(1, 6), 1], [$this->imported(), $this->migrationStatus('plain')]);
    $this->stage->cue('go');
    $person->succeed();
  }

  /**
   * Has jobs end in seeded rows, each with a step, and then one finish.
   */
  private function importThroughKills(array $victims): void {
    $random = new Randomizer(new Mt19937((int) getenv('TEST_SEED')));
    $rows = $random->pickArrayKeys(array_fill(1, self::ROWS, TRUE), count($victims));
    foreach ($random->shuffleArray($victims) as $index => [$job, $step]) {
      $this->stage->setHook("row-$rows[$index]", $step, 1);
      $this->report(1, 'run', $job);
      $this->assertContains("row-$rows[$index]", $this->stage->started());
      $this->assertSame(0, $this->migrationStatus('marked'), "$step in row $rows[$index] of $job");
    }
    $this->report(0, 'run', 'nightly');
    $this->assertSame(range(1, self::ROWS), array_values(array_unique($this->imported())));
  }

  /**
   * Stops a run in the middle of an update, and has the next one end it.
   */
  private function stopAndGoOn(): void {
    $this->site->evaluate(self::IMPORT . '("plain")');
    $this->stage->clear();
    // Progress is written down once a second.
    $this->stage->setHook('row-9', 'sleep 1');
    $this->stage->setHook('row-10', 'php while (!Drucron\Process::shouldStop()) usleep(10000)', 1);
    $run = $this->command('run');
    $this->awaitStart('row-10');
    $this->assertStringContainsString('The migration plain has done 9 rows.', $this->command('status')->succeed());
    Wait::until($this->site->cronLast(...), 'the end of the hooks');
    $run->signal(SIGTERM);
    $this->assertSame(5, $run->wait(), $run->describe());
    $this->assertSame([range(1, 10), 0], [$this->imported(), $this->migrationStatus('plain')]);
    $this->assertCount(self::ROWS, $this->site->sql('SELECT 1 FROM migrate_map_plain'));

    $this->report(0, 'run');
    $this->assertSame(range(1, self::ROWS), $this->imported());
    $this->assertSame(['interrupted', 'succeeded'], $this->outcomes('command:nightly'));
  }

  /**
   * The rows that have reached the destination, in that order.
   */
  private function imported(): array {
    return array_map(fn (string $id): int => (int) substr($id, 4), $this->stage->ended('row-'));
  }

  /**
   * Migrate's status: 0 for idle, and 1 for importing.
   */
  private function migrationStatus(string $migration): int {
    return unserialize($this->site->value("SELECT value FROM key_value WHERE collection = 'migrate_status' AND name = ?", $migration), ['allowed_classes' => FALSE]);
  }

}
