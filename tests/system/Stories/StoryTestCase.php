<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Stories;

use PHPUnit\Framework\Attributes\DataProvider;

/**
 * No story about backlogs ends worse with drucron than under core's cron.
 */
abstract class StoryTestCase extends ClockTestCase {

  /**
   * The backlogs, each of which has a story every day.
   */
  protected const BACKLOGS = [];

  /**
   * The modules that both sites have, and those that come with drucron.
   */
  protected const MODULES = ['drucron_story_test'];
  protected const ADAPTERS = ['drucron'];

  /**
   * The days to play.
   */
  public static function days(): array {
    return self::numbers(count(static::BACKLOGS));
  }

  /**
   * Plays a day under its trigger, and compares each story to core's.
   *
   * @dataProvider days
   */
  #[DataProvider('days')]
  public function testDay(int $number): void {
    $this->site->install(...static::MODULES);
    $this->playUnderCore();
    $this->site->install(...static::ADAPTERS);
    $day = new Day($number, static::BACKLOGS);
    $core = unserialize(file_get_contents($this->record($day)), ['allowed_classes' => [Outcome::class]]);
    $this->assertNotEmpty(array_filter(array_column($core, 'done')), "Core's cron has done some work.");

    $report = '';
    foreach ((new Player($this->site, self::$clock, $day))->play($day->trigger) as $backlog => $outcome) {
      $story = $day->stories[$backlog];
      $findings = $outcome->worseThan($core[$backlog], $story);
      $text = implode(array_map(fn (string $finding) => "Story $story->seed, $backlog under $day->trigger: $finding\n", $findings));
      $text .= json_encode($story) . "\n\nCore: " . json_encode($core[$backlog]->costs) . "\n{$core[$backlog]->trace}\ndrucron: " . json_encode($outcome->costs) . "\n$outcome->trace\n";
      file_put_contents("{$this->site->directory}/stories/$story->seed-$backlog.txt", $text);
      $report .= $findings ? $text : '';
    }
    $this->assertTrue($report === '', $report);
  }

  /**
   * Plays without drucron all the days that this site has no record of.
   */
  protected function playUnderCore(): void {
    @mkdir("{$this->site->directory}/stories");
    $days = array_map(fn (array $case) => new Day($case[0], static::BACKLOGS), static::days());
    foreach (array_values(array_filter($days, fn (Day $day) => !file_exists($this->record($day)))) as $place => $day) {
      if ($place === 0) {
        $this->site->uninstall('drucron');
      }
      file_put_contents($this->record($day), serialize((new Player($this->site, self::$clock, $day))->play('core')));
    }
  }

  /**
   * The file with core's outcomes of a day, which a replay need not repeat.
   */
  private function record(Day $day): string {
    return "{$this->site->directory}/stories/core-" . md5(serialize($day));
  }

}
