<?php

declare(strict_types=1);

namespace Drupal\drucron\Schedule;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\Database\IntegrityConstraintViolationException;
use Drupal\drucron\Database\Tables;

/**
 * Keeps each scheduled job's mark, for all hosts.
 */
final class Timetable {

  /**
   * In place of a job id: the round of the hooks that have no schedule.
   */
  public const ROUND = '*';

  public function __construct(
    private readonly Connection $database,
    private readonly Tables $tables,
    private readonly Retries $retries,
    private readonly TimeInterface $time,
  ) {}

  /**
   * When jobs are next due; a time that has passed means now.
   *
   * Starts the clock of a job whose schedule is new, so that its first run
   * is caught up even if no trigger comes in that minute.
   *
   * @phpstan-param array<string, \Drupal\drucron\Schedule\Schedule> $schedules
   *
   * @return array<string, int>
   *   Unix times, by job id.
   */
  public function dueTimes(array $schedules): array {
    $times = [];
    $retries = $schedules ? $this->retries->dueTimes() : [];
    foreach ($this->marks($schedules) as $job => $row) {
      $times[$job] = min(self::next($schedules[$job], $row), $retries[$job] ?? PHP_INT_MAX);
    }
    return $times;
  }

  /**
   * When a job would be due under a schedule that is not saved yet.
   */
  public function wouldBeDue(string $job, Schedule $schedule, bool $afresh): int {
    $row = $afresh ? NULL : $this->rows([$job])[$job] ?? NULL;
    return $row && $this->isSound($row, $schedule) ? self::next($schedule, $row) : $schedule->next($schedule->firstMark($this->time->getCurrentTime()));
  }

  /**
   * Uses up the job's next occurrence or attempt, if due. One caller gets TRUE.
   */
  public function claimOccurrence(string $job, Schedule $schedule): bool {
    $now = $this->time->getCurrentTime();
    $row = $this->marks([$job => $schedule])[$job];
    $due = self::next($schedule, $row);
    if ($due > $now) {
      return $this->retries->claim($job);
    }
    $this->retries->forget($job);
    return $this->move($job, $schedule, (int) $row->mark, $schedule->markAfter($due, $now));
  }

  /**
   * When hooks are next due that run in rounds, and so all at the same time.
   *
   * A hook's mark is that of the last round in which it ran.
   *
   * @phpstan-param list<string> $jobs
   * @phpstan-return array<string, int>
   */
  public function roundTimes(array $jobs, Schedule $schedule): array {
    $marks = $this->marks(array_fill_keys([self::ROUND, ...$jobs], $schedule));
    $round = $marks[self::ROUND];
    $next = self::next($schedule, $round);
    return array_map(fn (\stdClass $row): int => $row->mark < $round->mark ? (int) $round->mark : $next, $marks);
  }

  /**
   * Uses up a hook's turn in this round, or opens the next if that is due.
   */
  public function claimInRound(string $job, Schedule $schedule): bool {
    $both = [self::ROUND => $schedule, $job => $schedule];
    $marks = $this->marks($both);
    if ($marks[$job]->mark >= $marks[self::ROUND]->mark) {
      $this->claimOccurrence(self::ROUND, $schedule);
      $marks = $this->marks($both);
    }
    return $marks[$job]->mark < $marks[self::ROUND]->mark && $this->move($job, $schedule, (int) $marks[$job]->mark, (int) $marks[self::ROUND]->mark);
  }

  /**
   * Forgets a job's mark, so that it has nothing to catch up.
   */
  public function forget(string $job): void {
    $this->retries->forget($job);
    $this->tables->using(fn () => $this->database->delete('drucron_schedule')->condition('job', $job)->execute());
  }

  /**
   * The first time after a stored mark at which its job is due.
   */
  private static function next(Schedule $schedule, \stdClass $row): int {
    return $schedule->nextFrom((int) $row->mark, $row->signature);
  }

  /**
   * Moves a mark, unless another process has just done so.
   */
  private function move(string $job, Schedule $schedule, int $from, int $to): bool {
    $fields = ['mark' => $to, 'signature' => $schedule->stamp()];
    return $this->database->update('drucron_schedule')->fields($fields)->condition('job', $job)->condition('mark', $from)->execute() > 0;
  }

  /**
   * The rows of jobs, each with a sound mark.
   *
   * @phpstan-param array<string, \Drupal\drucron\Schedule\Schedule> $schedules
   * @phpstan-return array<string, \stdClass>
   */
  private function marks(array $schedules): array {
    if (!$schedules) {
      return [];
    }
    $rows = $this->rows(array_map(strval(...), array_keys($schedules)));
    $marks = [];
    foreach ($schedules as $job => $schedule) {
      $row = $rows[$job] ?? NULL;
      $marks[$job] = $row && $this->isSound($row, $schedule) ? $row : $this->start((string) $job, $schedule, $row);
    }
    return $marks;
  }

  /**
   * The stored marks of jobs.
   *
   * @phpstan-param list<string> $jobs
   * @phpstan-return array<string, \stdClass>
   */
  private function rows(array $jobs): array {
    $sql = 'SELECT [job], [signature], [mark] FROM {drucron_schedule} WHERE [job] IN (:jobs[])';
    return array_column($this->tables->rows($sql, [':jobs[]' => $jobs]), NULL, 'job');
  }

  /**
   * Whether a stored mark is of this schedule, and not from a wrong clock.
   */
  private function isSound(\stdClass $row, Schedule $schedule): bool {
    return str_starts_with($row->signature, substr($schedule->stamp(), 0, -8)) && $row->mark <= $this->time->getCurrentTime() + $schedule->toleratedSetback();
  }

  /**
   * Gives a job its first mark, unless another process has just done so.
   */
  private function start(string $job, Schedule $schedule, ?\stdClass $old): \stdClass {
    $fields = [
      'signature' => $schedule->stamp(),
      'mark' => $schedule->firstMark($this->time->getCurrentTime()),
    ];
    try {
      $query = $old === NULL
        ? $this->database->insert('drucron_schedule')->fields(['job' => $job] + $fields)
        : $this->database->update('drucron_schedule')->fields($fields)->condition('job', $job)->condition('signature', $old->signature)->condition('mark', $old->mark);
      $query->execute();
    }
    catch (IntegrityConstraintViolationException) {
      // The other process's mark is as good.
    }
    return $this->rows([$job])[$job] ?? (object) (['mark' => 0] + $fields);
  }

}
