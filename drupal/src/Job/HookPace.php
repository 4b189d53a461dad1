<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\State\StateInterface;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Schedule\IntervalSchedule;
use Drupal\drucron\Schedule\Schedule;
use Drupal\drucron\Schedule\Timetable;

/**
 * How often drucron:work runs the hooks that have no schedule.
 */
final class HookPace {

  /**
   * In state: the minutes between the cron runs before the supervisor.
   */
  private const STATE_KEY = 'drucron.hook_pace';

  private const MOST_MINUTES = 15;

  /**
   * The site's name if it is one of many, whose rounds must not come together.
   */
  public ?string $site = NULL;

  public function __construct(
    private readonly JobSettings $settings,
    private readonly Timetable $timetable,
    private readonly ManualRuns $manualRuns,
    private readonly Connection $database,
    private readonly StateInterface $state,
    private readonly TimeInterface $time,
  ) {}

  /**
   * Whether a job goes by it.
   */
  public static function covers(Job $job): bool {
    return $job->schedule === NULL && !$job->kind->hasItems();
  }

  /**
   * Those of some jobs that go by it now, as a supervisor is running the hooks.
   *
   * @phpstan-param array<\Drupal\drucron\Job\Job> $jobs
   * @phpstan-return array<\Drupal\drucron\Job\Job>
   */
  public function governed(array $jobs): array {
    return $this->manualRuns->supervisorSeen(FALSE) === NULL ? [] : array_filter($jobs, fn (Job $job): bool => self::covers($job) && $job->isActive());
  }

  /**
   * The setting hook_schedule as typed, or else the pace, such as "every 5m".
   *
   * @param string|null $problem
   *   Set to why the setting is ignored.
   */
  public function text(?string &$problem = NULL): string {
    $pace = 'every ' . $this->state->get(self::STATE_KEY, self::MOST_MINUTES) . 'm';
    try {
      return (string) $this->settings->parse('schedule', $this->settings->hookSchedule() ?? '') ?: $pace;
    }
    catch (InvalidValueException $e) {
      $problem = "The setting hook_schedule is wrong, so hooks run $pace: {$e->getMessage()}";
      return $pace;
    }
  }

  /**
   * The schedule that text() names.
   */
  public function schedule(?string &$problem = NULL): Schedule {
    $schedule = $this->settings->schedule('', $this->text($problem), $this->settings->zone(''));
    return $this->site !== NULL && $schedule instanceof IntervalSchedule ? $schedule->spreadBy($this->site) : $schedule;
  }

  /**
   * The seconds between two rounds, or without a supervisor two cron runs.
   */
  public function seconds(bool $ofSupervisor): int {
    $now = $this->time->getCurrentTime();
    if (!$ofSupervisor) {
      return min(max($now - (int) $this->state->get('system.cron_last'), 1), self::MOST_MINUTES * 60);
    }
    $next = ($schedule = $this->schedule())->next($now);
    return $schedule->next($next) - $next;
  }

  /**
   * The Unix time of the next round, which may have passed.
   */
  public function nextRound(): int {
    return $this->timetable->roundTimes([], $this->schedule())[Timetable::ROUND];
  }

  /**
   * Takes the pace from the cron runs since the last round, if there are any.
   */
  public function learn(): void {
    $since = $this->state->get(self::STATE_KEY) === NULL ? 0 : $this->nextRound();
    $recent = fn (string $sql, int $from): array => $this->database->queryRange($sql, 0, 10, [':since' => $from])->fetchCol();
    $runs = $recent("SELECT [started] / 1000 FROM {drucron_history} WHERE [job] = 'system_cron' AND [started] > :since ORDER BY [started] DESC", $since * 1000);
    if (count($runs) < 3 && $this->database->schema()->tableExists('watchdog')) {
      // The longer list.
      $runs = max($runs, $recent("SELECT [timestamp] FROM {watchdog} WHERE [type] = 'cron' AND [message] LIKE 'Cron run completed.' AND [timestamp] > :since ORDER BY [wid] DESC", $since));
    }
    $gaps = array_map(fn (mixed $later, mixed $earlier): float => $later - $earlier, array_slice($runs, 0, -1), array_slice($runs, 1));
    if (count($gaps) >= 2 || $since === 0) {
      sort($gaps);
      // Without a record, the age of the last run is the least that it can be.
      $seconds = $gaps[intdiv(count($gaps), 2)] ?? $this->time->getCurrentTime() - (int) $this->state->get('system.cron_last');
      $this->state->set(self::STATE_KEY, (int) min(max(round($seconds / 60), 1), self::MOST_MINUTES));
    }
  }

}
