<?php

declare(strict_types=1);

namespace Drucron\Tests\Platform;

use Drucron\Tests\System\Support\Fleet;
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
   * Tests what others hold, as the site's user or as another.
   */
  public function testOtherConnections(): void {
    $this->requireMysql('it makes a user');
    $this->site->configure(jobs: [self::A => ['concurrency' => 48]]);
    $env = $this->site->env;
    $server = (int) $this->site->value('SELECT @@max_connections');
    $asUser = fn () => new \PDO("mysql:host=127.0.0.1;port=$env[DB_PORT]", 'limited', 'secret');
    $cases = [
      ['WITH MAX_USER_CONNECTIONS 30', 30, 9, $asUser],
      ['', $server, intdiv(2 * $server, 3) - 11, $this->site->connect(...)],
    ];
    foreach ($cases as $case => [$requirement, $limit, $count, $connect]) {
      $this->useDatabase($this->createUser('limited', 'secret', $requirement) + $this->tcp());
      $this->createItems(self::items("x$case-", 6, "wait go$case"));
      $others = array_map(fn () => $connect(), range(1, $count));
      $work = $this->command('work', '--workers=4', '--no-hooks');
      $this->awaitOutput($work, "allows $limit connections, and a third are left to the website. That has room for 2 of the 4 workers");
      $running = fn () => count(preg_grep("/^x$case-/", $this->stage->started()));
      Wait::until(fn () => $running() >= 2);
      $this->assertSame(2, $running());
      array_splice($others, 0);
      Wait::until(fn () => $running() === 4);
      $this->stage->cue("go$case");
      $this->awaitEnd(...array_column(self::items("x$case-", 6), 'id'));
      $work->signal(SIGTERM);
      $work->succeed();
    }
  }

  /**
   * Tests sites that share a user, and whose jobs are all slow.
   */
  public function testManySites(): void {
    $this->requireMysql('it makes a user');
    $fleet = new Fleet($this->site);
    $fleet->add($names = ['s1', 's2', 's3', 's4', 's5']);
    try {
      $this->useDatabase($this->createUser('limited', 'secret', 'WITH MAX_USER_CONNECTIONS 12') + $this->tcp());
      $this->site->sql("GRANT ALL ON `{$this->site->env['DB_NAME']}%`.* TO limited");
      foreach (['run' => [], 'work' => ['--no-hooks']] as $command => $options) {
        array_map(fn ($name) => $fleet->enqueue($name, 'a', ['id' => "$command $name", 'do' => "wait $command"]), $names);
        $process = $this->command($command, '--sites=s*', '--workers=8', ...$options);
        $started = fn () => count(preg_grep("/^$command /", $this->stage->started()));
        Wait::until(fn () => $started() >= 2, $process->describe(...));
        // Longer than a site waits for slow others.
        sleep(4);
        $this->assertSame(2, $started(), $process->describe());
        $this->stage->cue($command);
        $this->awaitEnd(...array_map(fn ($name) => "$command $name", $names));
        if ($command === 'work') {
          $process->signal(SIGTERM);
        }
        $this->assertEnds(0, 'allows 12 connections', $process);
      }
    }
    finally {
      $this->site->stopProcesses();
      $fleet->remove();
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
    $this->awaitOutput($second, 'room for 1 of the 24 workers, beside 1');
    Wait::until(fn () => $running() >= 6);
    // A heartbeat or a survey may have one more for a moment.
    Wait::until(fn () => $this->site->value("SELECT COUNT(*) FROM information_schema.processlist WHERE user = 'limited'") <= 20);
    $this->assertSame(6, $running());
    $this->stage->cue('go');
    $this->awaitEnd(...array_column(self::items('x', 40), 'id'));
  }

}
