<?php

declare(strict_types=1);

namespace Drucron\Tools;

/**
 * A background process in a session of its own, so that its tree is known.
 */
final class Process {

  /**
   * Its id, which is also its session's.
   */
  public readonly int $pid;

  /**
   * The handle.
   *
   * @var resource
   */
  private $handle;

  public function __construct(array $command, string $log) {
    $streams = [['file', '/dev/null', 'r'], ['file', $log, 'a'], ['file', $log, 'a']];
    $this->handle = proc_open(['setsid', ...$command], $streams, $pipes);
    $this->pid = proc_get_status($this->handle)['pid'];
  }

  /**
   * Whether it has not ended.
   */
  public function isRunning(): bool {
    return proc_get_status($this->handle)['running'];
  }

  /**
   * The living processes that it started, and itself.
   *
   * @return array<int, int>
   *   The processor time in hundredths of a second, by id.
   */
  public function tree(): array {
    $tree = [];
    foreach (glob('/proc/[0-9]*/stat') as $file) {
      // After the name, which may have spaces, the fields count from "state".
      $fields = explode(' ', substr((string) strrchr((string) @file_get_contents($file), ')'), 2));
      if ((int) ($fields[3] ?? 0) === $this->pid && $fields[0] !== 'Z') {
        $tree[(int) substr($file, 6)] = (int) array_sum(array_slice($fields, 11, 4));
      }
    }
    return $tree;
  }

  /**
   * The megabytes of its tree, with each shared page counted once (PSS).
   */
  public function megabytes(): float {
    $sizes = array_map(fn (int $pid): int => preg_match('/^Pss:\s*(\d+)/m', (string) @file_get_contents("/proc/$pid/smaps_rollup"), $size) ? (int) $size[1] : 0, array_keys($this->tree()));
    return array_sum($sizes) / 1024;
  }

  /**
   * Asks it to stop, and after a while ends its whole tree.
   */
  public function stop(float $patience = 15): void {
    if ($this->isRunning()) {
      posix_kill($this->pid, SIGTERM);
    }
    for ($until = microtime(TRUE) + $patience; $this->isRunning() && microtime(TRUE) < $until;) {
      usleep(20000);
    }
    foreach (array_keys($this->tree()) as $pid) {
      posix_kill($pid, SIGKILL);
    }
  }

}
