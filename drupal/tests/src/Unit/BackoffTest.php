<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Unit;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\Backoff;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\TestCase;

/**
 * Tests a queue's waits as they are typed.
 *
 * @group drucron
 */
#[Group('drucron')]
final class BackoffTest extends TestCase {

  /**
   * What is clear is read, and what is not is refused with its cause.
   */
  public function testWaits(): void {
    $clear = [
      '1m, 5m, 15 minutes' => [60, 300, 900],
      '1m,5m;15M' => [60, 300, 900],
      '10, 60, 600' => [10, 60, 600],
      '10,60,600' => [10, 60, 600],
      '1, 5, 15 seconds' => [1, 5, 15],
      '[10s, 90, 1h]' => [10, 90, 3600],
      '1h 30m' => [5400],
    ];
    foreach ($clear as $typed => $waits) {
      $this->assertSame($waits, Backoff::waits(Backoff::text($typed)), $typed);
    }
    $unclear = [
      'its unit' => ['1, 5, 15 minutes', '10, 5, 1 minutes', '30s, 1, 5m', '1m, 5, 15', '1m, 90', [1, 2, '4 hours']],
      'named values' => [['delay' => 10, 'multiplier' => 2], ['1' => '10s', '5' => '1h']],
      'thousands' => ['1,800', '10, 1.800', '60, 1,800', '1,5, 3', '1,5h'],
      'not a duration' => ['{delay: 10, multiplier: 2}'],
      'Put commas' => ['10s 1m', '10m 5m'],
    ];
    foreach ($unclear as $cause => $values) {
      foreach ($values as $typed) {
        try {
          $this->fail(json_encode($typed) . ' was read as ' . json_encode(Backoff::waits(Backoff::text($typed))));
        }
        catch (InvalidValueException $e) {
          $this->assertStringContainsString($cause, $e->getMessage());
        }
      }
    }
  }

}
