<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Unit;

use Drupal\drucron\Duration;
use Drupal\drucron\InvalidValueException;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\TestCase;

/**
 * Tests spans of time as people type and read them.
 *
 * @group drucron
 */
#[Group('drucron')]
final class DurationTest extends TestCase {

  /**
   * Every spelling gives the same seconds.
   */
  public function testSpellings(): void {
    $spellings = [
      '900' => [
        900,
        '900',
        '15m',
        '15M',
        ' 15  min ',
        '15 Minutes',
        '15 mins.',
        'PT15M',
        '0.25h',
        '.25 hr',
        "15\u{A0}m",
        "\u{FEFF}15m\r\n",
      ],
      '5400' => ['1h30m', '1h 30min', '1 hour, 30 minutes', '1 hour and 30 minutes', '1.5 hours', 'PT1H30M'],
      '0.25' => [0.25, '250ms', '250 milliseconds'],
      '1209600' => ['2w', '14 days', 'P14D'],
      '0' => [0, '0', '0s'],
    ];
    foreach ($spellings as $seconds => $values) {
      foreach ($values as $value) {
        $this->assertSame((float) $seconds, Duration::seconds($value), (string) $value);
      }
    }
  }

  /**
   * What is wrong or ambiguous is refused with the cause.
   */
  public function testRefusals(): void {
    $causes = [
      'is not a duration' => ['', 'soon', '-5m', '1h30', '1:30', 'm', '1..5s', INF, NAN],
      'decimals or thousands' => ['1,5h', '1,500s'],
      'no fixed length' => ['1 month', '2y'],
      'not a unit of time' => ['5 fortnights'],
      'longer than ten years' => ['4000d', str_repeat('9', 200)],
      'at most 255 bytes' => [str_repeat('1s', 5000)],
      'must be text' => [NULL, TRUE, ['1s']],
      'UTF-8' => ["15\xA0m"],
    ];
    foreach ($causes as $cause => $values) {
      foreach ($values as $value) {
        try {
          $this->fail('Got ' . Duration::seconds($value) . ' for ' . var_export($value, TRUE));
        }
        catch (InvalidValueException $e) {
          $this->assertStringContainsString($cause, $e->getMessage());
        }
      }
    }
  }

  /**
   * What is written for people is short, and can be typed back in.
   */
  public function testFormat(): void {
    $this->assertSame(
      ['0s', '0.4ms', '250ms', '1s', '1.5s', '1m', '15m', '2h 5m', '3d 4h'],
      array_map(Duration::format(...), [0, 0.0004, 0.25, 0.9999, 1.5, 59.99, 900, 7500, 273600]),
    );
    mt_srand(4);
    for ($round = 0; $round < 500; $round++) {
      $seconds = 10 ** (mt_rand(-200, 800) / 100);
      $this->assertEqualsWithDelta($seconds, Duration::seconds(Duration::format($seconds)), $seconds / 20);
    }
  }

}
