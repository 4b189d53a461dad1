<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Unit;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron_ultimate_cron\UltimateCronRules;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\TestCase;

/**
 * Ultimate Cron's rules become crontab expressions for the same minutes.
 *
 * @group drucron
 */
#[Group('drucron')]
final class UltimateCronRulesTest extends TestCase {

  /**
   * Tests rules for the job system_cron, whose skew is 66.
   */
  public function testTranslations(): void {
    $expected = [
      '* * * * *' => '* * * * *',
      '*/15+@ * * * *' => '6,21,36,51 * * * *',
      '*/5+@ * * * *' => '1-56/5 * * * *',
      '0+@ */3 * * *' => '6 0-21/3 * * *',
      '0+@ 0 * * 0' => '6 0 * * 0',
      '@ @ * * *' => '6 18 * * *',
      '50+15 22-23+1 * * *' => '5 0,23 * * *',
      '* 20-13,18 * * *' => '* 18 * * *',
      '0 0 * * sat-sun,mon' => '0 0 * * 1',
      '5/10 * * * *' => '5 * * * *',
      '0 0 31+1,2 * *' => '0 0 2 * *',
      "  30\t4  1 JAN,Jul  Mon-FRI " => '30 4 1 1,7 1-5',
      '0 0 * * 7' => '0 0 * * 0',
      '0 6 * * *;0 18 * * *' => '0 6,18 * * *',
      '0 6 * * *;30 18 * * *;30 6 * * *;0 18 * * *' => '0,30 6,18 * * *',
      '0 6 1 * *;0 6 1 * *;0 6 15 * *' => '0 6 1,15 * *',
    ];
    $translate = fn ($rules) => UltimateCronRules::toCrontab(explode(';', $rules), 'system_cron');
    $this->assertSame($expected, array_combine(array_keys($expected), array_map($translate, array_keys($expected))));
  }

  /**
   * Tests that nothing is guessed.
   */
  public function testRefusals(): void {
    $expected = [
      '0 6 * * *;30 18 * * *' => 'No single expression',
      '0 6 * * 1;0 6 15 * 1' => 'No single expression',
      '0 6 *+3 * 1' => 'No single expression',
      '* * * *' => 'not valid',
      '@daily' => 'not valid',
      '*/0 * * * *' => 'not valid',
      '0 0 L * *' => 'not valid',
      '0 0 * * 1-7' => 'never fires',
      '0-99999999999 * * * *' => 'not valid',
    ];
    foreach ($expected as $rules => $message) {
      try {
        $this->fail("$rules gave " . UltimateCronRules::toCrontab(explode(';', $rules), 'system_cron'));
      }
      catch (InvalidValueException $e) {
        $this->assertStringContainsString($message, $e->getMessage(), $rules);
      }
    }
  }

}
