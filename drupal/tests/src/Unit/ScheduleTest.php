<?php

declare(strict_types=1);

namespace Drupal\Tests\drucron\Unit;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Schedule\IntervalSchedule;
use Drupal\drucron\Schedule\Schedule;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\TestCase;

/**
 * Tests when schedules fire, and which are refused.
 *
 * @group drucron
 */
#[Group('drucron')]
final class ScheduleTest extends TestCase {

  /**
   * No zone's clock changes off this grid.
   */
  private const STEP = 900;

  /**
   * Sites that start together spread over the interval, and keep its length.
   */
  public function testSpreadInterval(): void {
    $now = 1800000000;
    $minutes = [];
    foreach (range(1, 300) as $number) {
      $schedule = (new IntervalSchedule(900))->spreadBy("site$number");
      $this->assertLessThanOrEqual($now, $schedule->next($schedule->firstMark($now)));
      $second = $schedule->next($now);
      $this->assertSame($second + 900, $schedule->next($schedule->markAfter($second, $second + 100)));
      $minutes[] = intdiv($second - $now - 1, 60);
    }
    $this->assertEqualsCanonicalizing(range(0, 14), array_unique($minutes));
    $this->assertLessThan(40, max(array_count_values($minutes)));
  }

  /**
   * Each spelling fires at the right time after Wednesday, 10:20.
   */
  public function testSpellings(): void {
    $spellings = [
      '2026-01-08 00:00' => [
        '@daily',
        'Daily',
        ' @MIDNIGHT ',
        '0 0 * * *',
        "0\t0  * * *\r\n",
        '00 00 * * *',
        "0\u{A0}0 * * *",
      ],
      '2026-01-07 11:00' => ['@hourly', '0 * * * *', '*/60 * * * *', '0 * ? * *'],
      '2026-01-07 10:30' => ['*/15 * * * *', '0, 30 * * * *', '10m', 'every 10 minutes', '@every 10m', '600 s', 'PT10M'],
      '2026-01-07 12:20' => ['2 hours', '2H', '1h 60m'],
      '2026-01-07 11:20' => ['every hour'],
      '2026-01-11 03:00' => ['0 3 * * 0', '0 3 * * 7', '0 3 * * sun', '0 3 * JAN Sun', '0 3 * * Sunday'],
      '2026-01-08 09:00' => ['0 9 * * mon-fri', '0 9 * * 1-5', '0 9 * * Monday-Friday', "0 9 * * 1\u{2013}5"],
      '2026-01-31 00:00' => ['0 0 L * *', '0 0 1,L * *', '0 0 l,1 * *'],
      '2026-01-07 18:00' => ['0 18,6 * * *', '"0 18,6 * * *"', "'0 18 * * *'", '`0 18 * * *`', '“0 18 * * *”'],
      '2026-01-07 19:00' => ['19:00', '19:00:00', '7 pm', '7PM', 'daily at 7:00 pm'],
      '2026-01-07 21:00' => ['CRON_TZ=Asia/Tokyo 0 6 * * *', 'TZ="asia/tokyo" 0 6 * * *'],
      '2026-01-07 10:33' => ['*/15+3 * * * *'],
      '2028-02-29 00:00' => ['0 0 29 2 *', '0 0 29 February *'],
      '2026-01-09 00:00' => ['0 0 13 * fri'],
    ];
    foreach ($spellings as $expected => $texts) {
      foreach ($texts as $text) {
        $this->assertSame($expected, gmdate('Y-m-d H:i', self::parse($text)->next(strtotime('2026-01-07 10:20 UTC'))), $text);
      }
    }
  }

  /**
   * Ranges of days take in Sunday at either end, and steps go by names too.
   */
  public function testDaysOfTheWeek(): void {
    $days = [
      'sat-sun' => 'Sat Sun Sat Sun',
      'sun-tue' => 'Sun Mon Tue Sun',
      '7-1' => 'Sun Mon Sun Mon',
      'mon-fri/2' => 'Fri Mon Wed Fri',
    ];
    foreach ($days as $field => $expected) {
      $times = self::parse("0 0 * * $field")->upcoming(strtotime('2026-01-07 10:20 UTC'), 4);
      $this->assertSame($expected, implode(' ', array_map(fn ($time) => gmdate('D', $time), $times)), $field);
    }
    $this->assertSame('2112-02-29', gmdate('Y-m-d', self::parse('0 0 * 2 1#5')->next(strtotime('2072-03-01 UTC'))));
  }

  /**
   * Any expression fires at the minutes that a plain matcher finds.
   */
  public function testAgainstMatcher(): void {
    mt_srand(11);
    $bounds = [[0, 59], [0, 23], [1, 31], [1, 12], [0, 6]];
    for ($round = 0; $round < 250; $round++) {
      [$texts, $sets] = array_map(NULL, ...array_map(fn ($range) => self::randomField(...$range), $bounds));
      $both = $texts[2][0] === '*' || $texts[4][0] === '*';
      $time = $mark = mt_rand(29000000, 35000000) * 60;
      for ($expected = []; count($expected) < 4 && $time < $mark + 3 * 366 * 86400;) {
        [$minute, $hour, $day, $month, $weekday] = array_map(
          fn ($value, $set) => in_array((int) $value, $set, TRUE),
          explode(' ', gmdate('i G j n w', $time += 60)),
          $sets,
        );
        $isDay = $month && ($both ? $day && $weekday : $day || $weekday);
        if ($isDay && $hour && $minute) {
          $expected[] = $time;
        }
        // No other minute of a day or an hour that does not match can.
        $time += $isDay && $hour ? 0 : ($isDay ? 3540 - $time % 3600 : 86340 - $time % 86400);
      }
      $text = implode(' ', $texts);
      if ($expected) {
        $this->assertSame($expected, self::parse($text)->upcoming($mark, count($expected)), $text);
      }
    }
  }

  /**
   * What hosts write to spread jobs depends on the site and the job alone.
   */
  public function testSpreading(): void {
    $forms = [
      'H/15 * * * *' => '/^(\d+),(\d+),(\d+),(\d+) \* /',
      'M/15 * * * *' => '/^(\d+),(\d+),(\d+),(\d+) \* /',
      '*/15+@ * * * *' => '/^(\d+),(\d+),(\d+),(\d+) \* /',
      'M H(2-4) * * *' => '/^\d+ [234] /',
      'M H(22-1) * * *' => '/^\d+ (22|23|0|1) /',
      '0 H * * *' => '/^0 \d+ /',
      '0 0 H * *' => '/^0 0 (1?\d|2[0-8]) /',
    ];
    foreach ($forms as $text => $pattern) {
      $read = fn ($job) => Schedule::parse($text, new \DateTimeZone('UTC'), "site $job")->signature();
      $signatures = array_map($read, range(1, 40));
      $this->assertSame($signatures, preg_grep($pattern, $signatures), $text);
      $this->assertGreaterThan(9, count(array_unique($signatures)), $text);
      $this->assertSame($signatures[0], $read(1), $text);
    }
  }

  /**
   * A hint means the same as what was typed.
   */
  public function testHints(): void {
    $hints = [
      '0 23-7/2 * * *' => 'write 23,1,3,5,7.',
      '0 22-2 * * *' => 'write 22-23,0-2.',
      '0 */36 * * *' => 'the interval 36h.',
      '*/90 * * * *' => 'the interval 90m.',
    ];
    foreach ($hints as $text => $hint) {
      try {
        $this->fail(self::parse($text)->signature());
      }
      catch (InvalidValueException $e) {
        $this->assertStringEndsWith($hint, $e->getMessage());
      }
    }
  }

  /**
   * A field with its terms in any order, and the values that it means.
   */
  private static function randomField(int $least, int $most): array {
    $texts = $values = [];
    for ($terms = mt_rand(0, 3); $terms > 0; $terms--) {
      $from = mt_rand($least, $most);
      [$to, $step] = [mt_rand($from, $most), mt_rand(1, 5)];
      [$texts[], $from, $to, $step] = [
        ["$from", $from, $from, 1],
        ["$from-$to", $from, $to, 1],
        ["$from-$to/$step", $from, $to, $step],
        ["*/$step", $least, $most, $step],
      ][mt_rand(0, 3)];
      for (; $from <= $to; $from += $step) {
        $values[] = $from;
      }
    }
    return $texts ? [implode(',', $texts), $values] : ['*', range($least, $most)];
  }

  /**
   * What is wrong, or can never fire, is refused with the cause.
   */
  public function testRefusals(): void {
    $causes = [
      'can never fire' => ['0 0 30 2 *', '0 0 31 4,6 *', '* * 31 feb *'],
      'has 4 fields' => ['* * * *'],
      'has 6 fields' => ['0 0 3 * * *', '0 3 * * * drush'],
      'valid minute' => ['60 * * * *', '*/0 * * * *', '5-1 * * * *', '*/90 * * * *', '1,,2 * * * *', '*/-5 * * * *'],
      'valid hour' => ['0 24 * * *', '0 22-2 * * *', '0 */36 * * *'],
      'valid day of the month' => ['0 0 0 * *', '0 0 32 * *'],
      'valid month' => ['0 0 1 13 *'],
      'valid day of the week' => ['0 0 * * 8', '0 0 * * someday'],
      'not an alias' => ['@reboot', '@dialy'],
      'has no unit' => ['15', 'every 15'],
      'at least one second' => ['0s', '500ms'],
      'no fixed length' => ['1 month'],
      'not a duration' => ['', 'never', '-5m'],
    ];
    foreach ($causes as $cause => $texts) {
      foreach ($texts as $text) {
        try {
          $message = 'It was read as ' . self::parse($text)->signature();
        }
        catch (InvalidValueException $e) {
          $message = $e->getMessage();
        }
        $this->assertStringContainsString($cause, $message, $text);
      }
    }
  }

  /**
   * An expression is refused, or fires on and on, whatever its fields are.
   */
  public function testRandomExpressions(): void {
    mt_srand(7);
    $pieces = explode(' ', '* * * * * * * * 0 1 2 5 7 12 29 31 L 5L 1W 31W LW 5#5 1#0 ? */2 */7 2/3 1-5 1-5/2 1,3 1,L mon feb - /');
    $accepted = 0;
    for ($round = 0; $round < 400; $round++) {
      $text = implode(' ', array_map(fn () => $pieces[mt_rand(0, count($pieces) - 1)], range(1, 5)));
      try {
        $schedule = self::parse($text, 'Europe/Berlin');
      }
      catch (InvalidValueException) {
        continue;
      }
      $accepted++;
      $mark = mt_rand(1750000000, 2100000000);
      [$first, $second] = $schedule->upcoming($mark, 2);
      $this->assertTrue($mark < $first && $first < $second, $text);
    }
    $this->assertGreaterThan(20, $accepted);
  }

  /**
   * Time zones go by their names, in any case.
   */
  public function testZones(): void {
    $this->assertSame('America/New_York', Schedule::zone(' america/new york ')->getName());
    $this->assertSame('UTC', Schedule::zone('utc')->getName());
    $this->expectExceptionMessage('"CET" is not a time zone');
    Schedule::zone('CET');
  }

  /**
   * A fixed-time job runs once a day, when the clock reaches or skips its time.
   */
  public function testFixedTimesInEveryZone(): void {
    $changes = 0;
    foreach (\DateTimeZone::listIdentifiers() as $name) {
      $zone = new \DateTimeZone($name);
      $transitions = $zone->getTransitions(strtotime('2025-01-01 UTC'), strtotime('2026-01-01 UTC'));
      // The first entry is no change, so zones without any are tested too.
      foreach ($transitions as $index => ['ts' => $change]) {
        $changes += (int) ($index > 0);
        foreach ($index > 0 ? [-3600, -1800, 0, 1800, 3600] : [0] as $shift) {
          $reading = $change + $zone->getOffset(new \DateTime('@' . ($change - 1))) + $shift;
          $this->assertFiresDaily($zone, $change, $reading % 86400);
        }
      }
    }
    $this->assertGreaterThan(200, $changes);
  }

  /**
   * The turn of a day that was skipped as a whole is made up for once.
   */
  public function testSkippedDay(): void {
    $times = self::parse('0 12 * * *', 'Pacific/Apia')->upcoming(strtotime('2011-12-29 00:00 -10'), 3);
    $this->assertSame(array_map(strtotime(...), ['2011-12-29 12:00 -10', '2011-12-31 00:00 +14', '2011-12-31 12:00 +14']), $times);
  }

  /**
   * A job for every hour neither pauses nor doubles when the clock changes.
   */
  public function testFrequentJobsFollowElapsedTime(): void {
    foreach (['2026-03-29', '2026-10-25'] as $day) {
      $start = strtotime("$day 00:00 Europe/Berlin");
      foreach (['*/20 * * * *' => 1200, '@hourly' => 3600] as $text => $gap) {
        $this->assertSame(range($start + $gap, $start + 15 * $gap, $gap), self::parse($text, 'Europe/Berlin')->upcoming($start, 15));
      }
    }
  }

  /**
   * A trigger that is a little late does not make an interval drift.
   */
  public function testIntervalsKeepTheirBeat(): void {
    $schedule = self::parse('15m');
    $this->assertSame(1900, $schedule->next($schedule->markAfter(1000, 1020)));
    $this->assertSame(90900, $schedule->next($schedule->markAfter(1000, 90000)));
  }

  /**
   * Compares a daily job, triggered around a change, with a watched clock.
   */
  private function assertFiresDaily(\DateTimeZone $zone, int $change, int $timeOfDay): void {
    $schedule = Schedule::parse(gmdate('i G * * *', $timeOfDay), $zone);
    $expected = $fired = [];
    $start = $change - 27 * 3600;
    $due = $schedule->next($start);
    $clock = new \DateTime();
    $day = fn (int $time) => intdiv($time + $zone->getOffset($clock->setTimestamp($time)) - $timeOfDay, 86400);
    $latest = $day($start);
    for ($now = $start + self::STEP; $now < $change + 27 * 3600; $now += self::STEP) {
      if ($day($now) > $latest) {
        $latest = $day($now);
        $expected[] = $now;
      }
      if ($due <= $now) {
        $fired[] = $due;
        $due = $schedule->next($schedule->markAfter($due, $now + 5));
      }
    }
    $this->assertSame($expected, $fired, $schedule->signature() . ' around ' . gmdate('c', $change));
  }

  /**
   * After an upgrade or a move, every period still has exactly one run.
   */
  public function testMovedHash(): void {
    $periods = ['H * * * *' => 'Y z G', 'H H * * *' => 'Y z', 'H H * * H(1-6)' => 'o W', 'H H H * *' => 'Y n'];
    foreach ($periods as $text => $period) {
      $in = fn (string $place): Schedule => Schedule::parse($text, new \DateTimeZone('UTC'), 'uuid job', $place);
      $periodsOf = fn (array $times): array => array_map(fn (int $time): string => gmdate($period, $time), $times);
      $firsts = [];
      foreach (range(1, 12) as $site) {
        $new = $in("site $site");
        $firsts[] = $new->next(0);
        $start = 1800000000 + $site * 777777;
        // Release 3, before the job's first run and after it; and another site.
        $cases = [[$in(''), $start], [$in(''), $in('')->next($start)], [$in('old'), $in('old')->next($start)]];
        foreach ($cases as [$old, $mark]) {
          $this->assertSame(substr($old->stamp(), 0, -8), substr($new->stamp(), 0, -8));
          $first = $new->nextFrom($mark, $old->stamp());
          $this->assertSame($periodsOf($old->upcoming($mark, 3)), $periodsOf([$first, ...$new->upcoming($first, 2)]), "$text on site $site");
        }
      }
      $this->assertSame(md5($in('')->signature()), $in('')->stamp());
      $this->assertGreaterThan(8, count(array_unique($firsts)), $text);
    }
  }

  /**
   * Reads a schedule.
   */
  private static function parse(string $text, string $zone = 'UTC'): Schedule {
    return Schedule::parse($text, new \DateTimeZone($zone));
  }

}
