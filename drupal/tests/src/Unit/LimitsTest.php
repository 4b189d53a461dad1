<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Unit;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Process\MemoryPlan;
use Drupal\drucron\Schedule\Rate;
use org\bovigo\vfs\vfsStream;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\TestCase;

/**
 * Tests rate limits as they are typed, and the share of a container's memory.
 *
 * @group drucron
 */
#[Group('drucron')]
final class LimitsTest extends TestCase {

  /**
   * Each spelling gives the same rate, and what is unclear is refused.
   */
  public function testRates(): void {
    foreach (['120/m', ' 120 / MIN ', '120 per minute', '2/s', '2 items a second', '1/500ms', '7,200/h'] as $typed) {
      $this->assertSame(0.5, Rate::interval($typed), $typed);
    }
    $this->assertSame([0.0, 0.0], [Rate::interval(''), Rate::interval('None')]);
    foreach (['100', '0/m', '1,5/s', '1.000/h', '5000/s', '1/2d', '-1/s', '5/', '5/x'] as $typed) {
      try {
        $this->fail("$typed gave " . Rate::interval($typed));
      }
      catch (InvalidValueException $e) {
        $this->assertNotSame('', $e->getMessage());
      }
    }
  }

  /**
   * The workers and their limits, in MB, never add up to more than the cgroup.
   */
  public function testMemoryPlan(): void {
    $plan = function (int $workers, int $php, ?int $cgroup): array {
      $plan = MemoryPlan::of($workers, $php > 0 ? $php << 20 : -1, $cgroup ? $cgroup << 20 : NULL);
      return [$plan->workers, $plan->memoryLimit >> 20];
    };
    $this->assertSame([8, -1], $plan(8, -1, NULL));
    $this->assertSame([4, 256], $plan(4, 256, 1536));
    $this->assertSame([2, 512], $plan(4, 512, 1536));
    $this->assertSame([4, 336], $plan(4, -1, 1536));
    $this->assertSame([1, 368], $plan(4, 2048, 512));
  }

  /**
   * The lowest limit on the way up counts, in both versions of cgroups.
   */
  public function testCgroupLimit(): void {
    $root = vfsStream::setup(structure: [
      'v2' => "0::/pod/app\n",
      'v1' => "5:cpu:/x\n4:memory:/box\n",
      'none' => "0::/\n",
      'pod' => ['memory.max' => "1000\n", 'app' => ['memory.max' => "max\n"]],
      'memory' => ['memory.limit_in_bytes' => '9223372036854771712', 'box' => ['memory.limit_in_bytes' => '2000']],
    ])->url();
    $this->assertSame([1000, 2000, NULL], array_map(fn ($file) => MemoryPlan::cgroupLimit("$root/$file", $root), [
      'v2',
      'v1',
      'none',
    ]));
  }

}
