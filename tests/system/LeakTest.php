<?php

declare(strict_types=1);

namespace Drucron\Tests\System;

use Drucron\Tests\System\Support\Process;
use Drucron\Tests\System\Support\SurvivalTrait;
use Drucron\Tests\System\Support\SystemTestCase;
use Drucron\Tests\System\Support\Wait;

/**
 * Many runs in one PHP-FPM worker leak no memory, thread or descriptor.
 */
final class LeakTest extends SystemTestCase {

  use SurvivalTrait;

  private const WARM_UP = 30;

  /**
   * Tests 100 runs, or as many as DRUCRON_FPM_RUNS says and prints figures for.
   */
  public function testRuns(): void {
    $runs = (int) getenv('DRUCRON_FPM_RUNS') ?: 100;
    $path = $this->site->cronPath();
    // The site's own pool spreads requests over its workers.
    $socket = tempnam(sys_get_temp_dir(), 'fpm');
    unlink($socket);
    $pool = "[global]\nerror_log = {$this->stage->directory}/fpm.log\n[one]\nlisten = $socket\npm = static\npm.max_children = 1\nclear_env = no\n";
    file_put_contents($file = $this->stage->directory . '/fpm.conf', $pool);
    $program = readlink('/proc/' . (int) file_get_contents("{$this->site->directory}/server/fpm.pid") . '/exe');
    $fpm = new Process([$program, '--nodaemonize', '--allow-to-run-as-root', '--fpm-config', $file]);

    try {
      Wait::until(fn () => file_exists($socket), $fpm->describe(...));
      for ($run = 1; $run <= self::WARM_UP + $runs; $run++) {
        // Now and then a run fails, or ends its request.
        $this->site->enqueue('a', 'one', 'two', ['id' => 'three', 'do' => ['requeue', 'throw', 'exit'][$run % 10] ?? []]);
        $this->request($socket, $path);
        $this->site->sql('DELETE FROM queue');
        $pid ??= $this->stage->journal()[0]['pid'];
        $before = $run === self::WARM_UP ? $this->resources($pid) : $before ?? NULL;
      }
      $after = $this->resources($pid);
    }
    finally {
      $fpm->signal(SIGTERM);
      $fpm->wait();
    }

    if (getenv('DRUCRON_FPM_RUNS')) {
      fwrite(STDERR, json_encode(compact('runs', 'before', 'after')) . "\n");
    }
    $this->assertSame([$pid], array_values(array_unique(array_column($this->stage->journal(), 'pid'))));
    $this->assertCount(self::WARM_UP + $runs, array_keys($this->stage->ended(), 'two'));
    $this->assertSame(1, $after['threads']);
    $this->assertSame($before['descriptors'], $after['descriptors']);
    $this->assertSame($before['shared'], $after['shared']);
    // PHP's own heap comes and goes in pieces of 2 MB, outside this one.
    $this->assertLessThanOrEqual($before['heap'] + 256, $after['heap']);
    $this->assertLessThanOrEqual($before['anonymous'] + 4096, $after['anonymous']);
    $this->assertStore('a');
  }

  /**
   * What an idle worker holds. Memory is in KB.
   */
  private function resources(int $pid): array {
    $maps = file_get_contents("/proc/$pid/smaps");
    $status = file_get_contents("/proc/$pid/status");
    return [
      'threads' => count(glob("/proc/$pid/task/*")),
      'descriptors' => count(scandir("/proc/$pid/fd")) - 2,
      'shared' => substr_count($maps, '/dev/shm/'),
      'heap' => preg_match_all('/\[heap\]$.*?^Anonymous: +(\d+)/ms', $maps, $sizes) ? array_sum($sizes[1]) : throw new \LogicException('No heap.'),
      'anonymous' => (int) explode('RssAnon:', $status)[1],
    ];
  }

  /**
   * Makes a FastCGI request, and waits until the worker is idle again.
   */
  private function request(string $socket, string $path): void {
    $record = fn (int $type, string $body) => pack('CCnnxx', 1, $type, 1, strlen($body)) . $body;
    $variables = [
      'SCRIPT_FILENAME' => "{$this->site->directory}/web/index.php",
      'SCRIPT_NAME' => '/index.php',
      'REQUEST_METHOD' => 'GET',
      'REQUEST_URI' => $path,
      'HTTP_HOST' => 'localhost',
      'REMOTE_ADDR' => '127.0.0.1',
    ];
    $pair = fn ($name, $value) => pack('NN', strlen($name) | 1 << 31, strlen($value) | 1 << 31) . $name . $value;
    // The answer comes before a request has ended; that to the next one, after.
    foreach ([$variables, ['SCRIPT_FILENAME' => '/nonexistent'] + $variables] as $request) {
      $stream = stream_socket_client("unix://$socket");
      fwrite($stream, $record(1, pack('nx6', 1)) . $record(4, implode(array_map($pair, array_keys($request), $request))) . $record(4, '') . $record(5, ''));
      stream_get_contents($stream);
    }
  }

}
