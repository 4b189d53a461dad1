<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Stories;

use Random\Engine\Mt19937;
use Random\Randomizer;

/**
 * What befalls one backlog and its service in a day.
 */
final class Story {

  /**
   * Kinds of faults. Service says what each does.
   */
  public const TROUBLES = ['outage', 'outage', 'quota', 'refused', 'skipped', 'throws', 'slow'];
  public const DEATHS = ['exit', 'fatal', 'kill'];

  /**
   * What an operator types after "drush", by backlog.
   */
  private const COMMANDS = [
    'advancedqueue' => ['advancedqueue:queue:process story'],
    'purge' => ['p:queue-work'],
    'scheduler' => ['scheduler:cron'],
    'search_api' => ['search-api:reset-tracker story', 'search-api:index story'],
    'simplenews' => ['simplenews:spool-send'],
  ];

  /**
   * The names of the items that are saved, by moment.
   */
  public array $saves = [];

  /**
   * Each fault's "kind", "from", "until", and the "item" that it may be about.
   */
  public array $faults = [];

  /**
   * The operator's commands, by moment.
   */
  public array $commands = [];

  /**
   * The options of the backlog's job.
   */
  public array $options = ['enabled' => TRUE];

  /**
   * Whether Search API also indexes an item when it is saved.
   */
  public bool $isDirect;

  public function __construct(public readonly int $seed, public readonly string $backlog, array $moments, array $kinds) {
    $random = new Randomizer(new Mt19937($seed));
    $pick = fn (array $values) => $values[$random->pickArrayKeys($values, 1)[0]];
    // Nodes cost the most to save.
    $most = ['scheduler' => 2, 'search_api' => 3, 'simplenews' => 15][$backlog] ?? 6;
    foreach ($random->pickArrayKeys($moments, $random->getInt(2, count($moments))) as $key) {
      $this->saves[$moments[$key]] = array_map(fn (int $number) => "at$moments[$key]-$number", range(1, $random->getInt(1, $most)));
    }

    for ($left = $kinds === self::TROUBLES ? $random->getInt(1, 2) : 1; $left > 0; $left--) {
      $kind = $pick($kinds);
      $moment = $pick(array_keys($this->saves));
      // It begins and ends well away from any run.
      $from = $moment - $moment % 60 - 30;
      $until = in_array($kind, ['outage', 'quota'], TRUE) || $random->getInt(0, 1) ? $from + 60 * $random->getInt(2, 12) : max(Day::RUNS) + 3600;
      $this->faults[] = compact('kind', 'from', 'until') + ['item' => $pick($this->saves[$moment])];
    }

    // Whether a command meets a deadly item is a matter of who comes first.
    if (isset(self::COMMANDS[$backlog]) && $kinds !== self::DEATHS && !$random->getInt(0, 1)) {
      $this->commands[$moment] = self::COMMANDS[$backlog];
    }
    if (in_array($backlog, ['advancedqueue', 'simplenews'], TRUE)) {
      // Only a second process can repeat a slow item.
      $this->options['concurrency'] = max($random->getInt(1, 2), $kind === 'slow' ? 2 : 1);
    }
    if (!$random->getInt(0, 5)) {
      $this->options['rate'] = '10/s';
    }
    $this->isDirect = $backlog === 'search_api' && $kinds !== self::DEATHS && !$random->getInt(0, 2);
  }

  /**
   * The id of the backlog's job.
   */
  public function job(): string {
    return "backlog:$this->backlog" . (in_array($this->backlog, ['advancedqueue', 'search_api'], TRUE) ? ':story' : '');
  }

  /**
   * How many gaps between runs its faults reach into, added up.
   */
  public function troubledRuns(): int {
    $runs = fn (array $fault) => 1 + count(array_filter(Day::RUNS, fn (int $run) => $run > $fault['from'] && $run < $fault['until']));
    return array_sum(array_map($runs, array_filter($this->faults, fn (array $fault) => $fault['kind'] !== 'slow')));
  }

  /**
   * Whether an exception may end core's batches before they meet another fault.
   */
  public function sparesCore(): bool {
    $kinds = array_column($this->faults, 'kind');
    return in_array('throws', $kinds, TRUE) && array_intersect($kinds, ['outage', 'quota']);
  }

}
