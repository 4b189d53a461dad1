<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Stories;

use Random\Engine\Mt19937;
use Random\Randomizer;

/**
 * Stories that are played at once, one for each backlog, with the same runs.
 *
 * Times are seconds from the day's start.
 */
final class Day {

  /**
   * The time between two runs of cron.
   */
  public const PACE = 180;

  /**
   * Seven runs at that pace, and three after an hour each, for the long waits.
   */
  public const RUNS = [0, 180, 360, 540, 720, 900, 1080, 4860, 8640, 12420];

  private const TRIGGERS = ['drucron:work', 'cron command', 'drucron:work', 'drucron:run', '/cron/KEY'];

  /**
   * When editors save, from a run: with it, between runs, or just before one.
   */
  private const SAVES = [0, 45, 105, 174];

  /**
   * What runs cron on the site with drucron.
   */
  public readonly string $trigger;

  /**
   * The stories, by backlog.
   *
   * @var array<string, \Drucron\Tests\System\Stories\Story>
   */
  public readonly array $stories;

  public function __construct(int $number, array $backlogs) {
    $random = new Randomizer(new Mt19937($number));
    $this->trigger = self::TRIGGERS[$number % count(self::TRIGGERS)];
    $moments = array_merge(...array_map(fn (int $run) => array_map(fn (int $after) => $run + $after, self::SAVES), array_slice(self::RUNS, 0, 4)));
    $moments = array_values(array_intersect_key($moments, array_flip($random->pickArrayKeys($moments, 7))));
    // A death ends core's whole run, which spares the others their failures.
    $deadly = $random->getInt(0, 4) ? NULL : $random->getInt(0, count($backlogs) - 1);
    $stories = [];
    foreach ($backlogs as $place => $backlog) {
      $kinds = $deadly === NULL ? Story::TROUBLES : ($place === $deadly ? Story::DEATHS : ['slow']);
      $stories[$backlog] = new Story($number * count($backlogs) + $place, $backlog, $moments, $kinds);
    }
    $this->stories = $stories;
  }

  /**
   * When something happens, in order. A supervisor is also woken each minute.
   */
  public function moments(): array {
    $saves = array_map(array_keys(...), array_column($this->stories, 'saves'));
    $moments = array_unique(array_merge(self::RUNS, range(0, 6 * self::PACE, 60), ...$saves));
    sort($moments);
    return $moments;
  }

}
