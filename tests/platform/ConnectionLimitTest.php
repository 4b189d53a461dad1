<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\PlatformTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * Supervisors leave the website a third of the database's connections.
 */
final class ConnectionLimitTest extends PlatformTestCase {

  /**
   * Tests the limit of a whole PostgreSQL database.
   */
  public function testPostgresql(): void {
    if ($this->site->env['DB_KIND'] !== 'pgsql') {
      $this->markTestSkipped('Needs PostgreSQL.');
    }
    $limit = fn (int $most) => $this->site->sql("ALTER DATABASE {$this->site->env['DB_NAME']} CONNECTION LIMIT $most");
    $this->site->configure(jobs: [self::A => ['concurrency' => 48]]);
    $this->createItems(self::items('x', 12, 'wait go'));
    $limit(15);
    try {
      $this->awaitOutput($this->command('work', '--workers=24', '--no-hooks'), 'allows 15 connections, and a third are left to the website. That has room for 8 of the 24 workers');
      Wait::until(fn () => count($this->stage->started('queue:')) >= 8);
      $this->assertCount(8, $this->stage->started('queue:'));
    }
    finally {
      $limit(-1);
    }
  }

  /**
   * Tests two supervisors that each ask for more than the user's limit.
   */
  public function testTwoSupervisors(): void {
    $this->requireMysql('it makes a user');
    $this->useDatabase($this->createUser('limited', 'secret', 'WITH MAX_USER_CONNECTIONS 30') + $this->tcp());
    $this->site->configure(jobs: [self::A => ['concurrency' => 48]]);
    $this->createItems(self::items('x', 40, 'wait go'));
    $running = fn () => count($this->stage->started('queue:'));

    $first = $this->command('work', '--workers=24', '--no-hooks');
    $this->awaitOutput($first, 'allows 30 connections, and a third are left to the website. That has room for 5 of the 24 workers');
    Wait::until(fn () => $running() >= 5);
    $second = $this->command('work', '--workers=24', '--no-hooks');
    $this->awaitOutput($second, 'room for 1 of the 24 workers, beside 5 other');
    Wait::until(fn () => $running() >= 6);
    // A heartbeat or a survey may have one more for a moment.
    Wait::until(fn () => $this->site->value("SELECT COUNT(*) FROM information_schema.processlist WHERE user = 'limited'") <= 20);
    $this->assertSame(6, $running());
    $this->stage->cue('go');
    $this->awaitEnd(...array_column(self::items('x', 40), 'id'));
  }

}
