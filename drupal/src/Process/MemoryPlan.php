<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

/**
 * Keeps job processes within a cgroup, which would kill them all together.
 */
final class MemoryPlan {

  /**
   * For the supervisor and the fork server.
   */
  private const RESERVE = 128 << 20;

  /**
   * What a job process takes beside what memory_limit counts.
   */
  private const OVERHEAD = 16 << 20;

  /**
   * The least that is given to a job process whose PHP has no limit.
   */
  private const USUAL = 256 << 20;

  /**
   * Constructs a plan.
   *
   * @param int $workers
   *   The most job processes at once.
   * @param int $memoryLimit
   *   PHP's memory_limit for each, or -1.
   */
  private function __construct(public readonly int $workers, public readonly int $memoryLimit) {}

  /**
   * Fewer workers rather than less memory for each, unless PHP sets no limit.
   */
  public static function of(int $workers, int $phpLimit, ?int $cgroupLimit): self {
    if ($cgroupLimit === NULL) {
      return new self($workers, $phpLimit);
    }
    $room = max($cgroupLimit - self::RESERVE, intdiv($cgroupLimit, 2));
    $each = min($phpLimit > 0 ? $phpLimit : max(intdiv($room, $workers) - self::OVERHEAD, self::USUAL), $room - self::OVERHEAD);
    return new self(max(min($workers, intdiv($room, $each + self::OVERHEAD)), 1), $each);
  }

  /**
   * The lowest memory limit of this process's cgroup and those above it.
   */
  public static function cgroupLimit(string $membership = '/proc/self/cgroup', string $mount = '/sys/fs/cgroup'): ?int {
    preg_match_all('/^\d+:(|[^:]*\bmemory\b[^:]*):(\/.*)$/m', (string) @file_get_contents($membership), $groups, PREG_SET_ORDER);
    $limits = [];
    foreach ($groups as [, $controller, $path]) {
      for ($last = NULL; $path !== $last; [$last, $path] = [$path, dirname($path)]) {
        $limits[] = (int) @file_get_contents($controller === '' ? "$mount$path/memory.max" : "$mount/memory$path/memory.limit_in_bytes");
      }
    }
    // The first version of cgroups writes "no limit" as a huge number.
    $limits = array_filter($limits, fn (int $limit): bool => $limit > 0 && $limit < 1 << 60);
    return $limits ? min($limits) : NULL;
  }

}
