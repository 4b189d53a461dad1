<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Unit;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Schedule\Rate;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\TestCase;

/**
 * Tests rate limits as they are typed.
 *
 * @group drucron
 */
#[Group('drucron')]
final class RateTest extends TestCase {

  /**
   * Each spelling gives the same rate, and what is unclear is refused.
   */
  public function testRates(): void {
    foreach (['120/m', ' 120 / MIN ', '120 per minute', '2/s', '2 items a second', '1/500ms', '7,200/h'] as $typed) {
      $this->assertSame(0.5, Rate::interval($typed), $typed);
    }
    foreach (['120 requests per minute', '120 API calls/min', 'max 2 e-mails a second', '120 rpm', '10 in 5s'] as $typed) {
      $this->assertSame(0.5, Rate::interval($typed), $typed);
    }
    $this->assertSame([0.0, 0.0], [Rate::interval(''), Rate::interval('None')]);
    foreach (['100', '0/m', '1,5/s', '1.000/h', '5000/s', '1/2d', '-1/s', '5/', '5/x', '2 k per hour', '5 MB/s'] as $typed) {
      try {
        $this->fail("$typed gave " . Rate::interval($typed));
      }
      catch (InvalidValueException $e) {
        $this->assertNotSame('', $e->getMessage());
      }
    }
  }

}
