<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Stories;

use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\Site;

/**
 * The clock of a site's PHP and database, which can leap over idle time.
 */
final class Clock {

  /**
   * Holds the library, and the file that it reads.
   */
  private readonly string $folder;

  /**
   * By how many seconds it is ahead.
   */
  private int $ahead = 0;

  /**
   * Restarts the site's servers on this clock.
   */
  public function __construct(private readonly Site $site) {
    // PostgreSQL's user cannot read the site's folder.
    mkdir($this->folder = sys_get_temp_dir() . '/drucron-clock-' . getmypid());
    (new Process(['cc', '-D_GNU_SOURCE', '-shared', '-fPIC', '-o', "$this->folder/clock.so", __DIR__ . '/clock.c']))->succeed();
    $this->leapTo(0);
    putenv("LD_PRELOAD=$this->folder/clock.so");
    putenv("DRUCRON_CLOCK=$this->folder/ahead");
    $this->restartServers();
  }

  /**
   * The site's Unix time.
   */
  public function now(): int {
    return time() + $this->ahead;
  }

  /**
   * Moves on to a time, unless that has passed.
   */
  public function leapTo(int $time): void {
    $this->ahead += max($time - $this->now(), 0);
    fwrite(fopen("$this->folder/ahead", 'c'), pack('q', $this->ahead));
  }

  /**
   * Puts the site back on the real clock, without what is now in the future.
   */
  public function remove(): void {
    putenv('LD_PRELOAD');
    $this->restartServers();
    array_map(fn (string $bin) => $this->site->sql("DELETE FROM cache_$bin"), ['bootstrap', 'config', 'discovery']);
    array_map(unlink(...), glob("$this->folder/*"));
    rmdir($this->folder);
  }

  /**
   * Gives the servers this process's environment.
   */
  private function restartServers(): void {
    // They would keep PHPUnit's copy of its output open.
    $script = 'for file in {3..30}; do exec {file}>&-; done; exec "$0" up "$1"';
    (new Process(['bash', '-c', $script, dirname(__DIR__, 3) . '/tools/site', $this->site->directory]))->succeed(600);
  }

}
