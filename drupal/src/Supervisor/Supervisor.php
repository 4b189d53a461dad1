<?php

declare(strict_types=1);

namespace Drupal\drucron\Supervisor;

use Drupal\drucron\Run\JobResult;
use Drupal\drucron\Run\JobRunner;

/**
 * Hands jobs to workers as they come due and as items arrive.
 *
 * It holds no lock and runs no job, so any number can share a database.
 */
final class Supervisor implements PoolListenerInterface {

  private const SURVEY_INTERVAL = 5;
  private const PAUSED_SURVEY_INTERVAL = 2;
  private const COUNT_INTERVAL = 1;

  /**
   * How long a queue keeps a worker while others are free, and while none is.
   */
  private const LONG_SLICE = 5;
  private const SHORT_SLICE = 1;

  /**
   * How long a slow hook holds up system.cron_last, or a queue goes unvisited.
   */
  private const PATIENCE = 60;

  /**
   * The workers.
   */
  private Pool $pool;

  /**
   * The jobs, in the order of a run.
   *
   * @var array<string, \Drupal\drucron\Supervisor\Lane>
   */
  private array $lanes = [];

  /**
   * When each task that is no job is next due; INF while a worker has it.
   *
   * @var array<string, float>
   */
  private array $chores = ['survey' => 0, 'finish' => 0, 'count' => 0];

  /**
   * The Unix time from which system.cron_last is to be set again.
   */
  private int $roundDue = PHP_INT_MAX;

  /**
   * Why nothing runs, or NULL.
   */
  private ?string $paused = NULL;

  /**
   * Whether the last look at the database failed.
   */
  private bool $cutOff = FALSE;

  /**
   * The warnings of the last survey.
   *
   * @var list<string>
   */
  private array $warnings = [];

  /**
   * Constructs the supervisor.
   *
   * @param \Drupal\drucron\Supervisor\Lookout $lookout
   *   Watches core's table.
   * @param \Drupal\drucron\Run\JobRunner $runner
   *   Frees the items of a worker that has died.
   * @param \Closure(string|\Drupal\drucron\Run\JobResult): void $log
   *   Gets what happens.
   * @param list<string>|null $queues
   *   The ids of the only queues to work.
   * @param bool $hooks
   *   Whether to run the other jobs, and keep system.cron_last.
   */
  public function __construct(
    private readonly Lookout $lookout,
    private readonly JobRunner $runner,
    private readonly \Closure $log,
    private readonly ?array $queues,
    private readonly bool $hooks,
  ) {}

  /**
   * Works until a signal comes.
   *
   * @phpstan-param \Closure(): \Drupal\drucron\Supervisor\WorkerProcess $start
   *
   * @return string|null
   *   Why it could not go on, if that is why it returns.
   */
  public function run(\Closure $start, int $workers): ?string {
    $this->pool = new Pool($start, $workers, $this);
    StopSignals::during(function (StopSignals $signals): void {
      try {
        while ($signals->count === 0 && $this->pool->refusal === NULL) {
          $this->pool->fill();
          $this->look();
          $this->dispatch();
          $this->pool->listen($this->paused === NULL ? min($this->lookout->nextAt - Pool::now(), 0.25) : 0.25);
        }
        $this->notice('Stopping after the hooks and items in hand. A second signal stops them at once.');
      }
      finally {
        $this->pool->close($signals);
      }
    });
    return $this->pool->refusal;
  }

  /**
   * {@inheritdoc}
   */
  public function progressed(WorkerProcess $worker, JobResult $soFar): void {}

  /**
   * {@inheritdoc}
   */
  public function answered(WorkerProcess $worker, array $task, array $answer): void {
    $now = Pool::now();
    if (isset($answer['crashed'])) {
      $this->rescue();
    }
    if (isset($answer['outdated'])) {
      $this->pool->dismissAll();
      $this->chores['survey'] = is_finite($this->chores['survey']) ? 0 : INF;
    }
    if (isset($answer['paused']) || isset($answer['survey'])) {
      $this->setPaused($answer['paused'] ?? NULL);
    }
    match ($task['do']) {
      'job' => $this->jobAnswered($task, $answer, $now),
      'survey' => $this->surveyed($answer['survey'] ?? NULL, $now),
      'count' => $this->counted($task['queues'], $answer['counts'] ?? [], $now),
      default => $this->roundFinished(($answer['status'] ?? '') === 'completed', $now),
    };
  }

  /**
   * {@inheritdoc}
   */
  public function notice(string $text): void {
    ($this->log)($text);
  }

  /**
   * Looks for items, and says when the database goes away or comes back.
   */
  private function look(): void {
    try {
      if ($this->paused === NULL && $this->lookout->look($this->lanes) && $this->cutOff) {
        $this->cutOff = FALSE;
        $this->notice('The database answers again.');
      }
    }
    catch (\Exception $e) {
      $this->cutOff || $this->notice("The database does not answer, and is tried every second: {$e->getMessage()}");
      $this->cutOff = TRUE;
    }
  }

  /**
   * Gives the idle workers chores, and then the jobs that have waited longest.
   */
  private function dispatch(): void {
    $idle = $this->cutOff ? [] : $this->pool->idle();
    $now = Pool::now();
    $time = time();
    while ($idle) {
      $ready = $this->paused === NULL ? array_filter($this->lanes, fn (Lane $lane): bool => $lane->isReady($now, $time)) : [];
      $next = array_reduce($ready, fn (?Lane $first, Lane $lane): Lane => $first === NULL || $lane->lastGiven < $first->lastGiven ? $lane : $first);
      $chore = $this->chore($now, $time);
      if ($chore !== NULL) {
        $this->chores[$chore['do']] = INF;
      }
      // The last free worker comes back soon, for whatever turns up meanwhile.
      $task = $chore ?? $next?->give(count($idle) > count($ready) ? self::LONG_SLICE : self::SHORT_SLICE, $now);
      if ($task === NULL) {
        return;
      }
      array_shift($idle)->assign($task);
    }
  }

  /**
   * The task other than a job that is due, if any.
   *
   * @phpstan-return array<string, mixed>|null
   */
  private function chore(float $now, int $time): ?array {
    if ($now >= $this->chores['survey']) {
      return ['do' => 'survey', 'queues' => $this->queues, 'hooks' => $this->hooks, 'paused' => $this->paused !== NULL];
    }
    if ($this->paused !== NULL) {
      return NULL;
    }
    if ($this->hooks && $time >= $this->roundDue && $now >= $this->chores['finish'] && $this->isRoundOver($now, $time)) {
      return ['do' => 'finish'];
    }
    if ($now >= $this->chores['count']) {
      $this->chores['count'] = $now + self::COUNT_INTERVAL;
      $elsewhere = array_filter($this->lanes, fn (Lane $lane): bool => !$lane->job['inTable'] && $lane->needsLook($now));
      return $elsewhere ? ['do' => 'count', 'queues' => array_column(array_column($elsewhere, 'job'), 'queue')] : NULL;
    }
    return NULL;
  }

  /**
   * Whether the hooks that go by the common schedule have all had their turn.
   *
   * Hooks read system.cron_last as the time of their last run, so it must not
   * move between their turns.
   */
  private function isRoundOver(float $now, int $time): bool {
    foreach ($this->lanes as $lane) {
      $pending = $lane->running > 0 ? $now - $lane->lastGiven < self::PATIENCE : $lane->isReady($now, $time);
      if ($pending && self::isInRound($lane)) {
        return FALSE;
      }
    }
    return TRUE;
  }

  /**
   * Whether a job goes by the common schedule.
   */
  private static function isInRound(Lane $lane): bool {
    return $lane->job['queue'] === NULL && !$lane->job['ownSchedule'];
  }

  /**
   * Deals with the end of a job.
   *
   * @phpstan-param array<string, mixed> $task
   * @phpstan-param array<string, mixed> $answer
   */
  private function jobAnswered(array $task, array $answer, float $now): void {
    $lane = $this->lanes[$task['job']];
    $lane->takeBack($task, $answer, $now);
    $result = $answer['result'];
    if ($result !== NULL && !in_array($result->outcome, ['empty', 'locked', 'not_due', 'not_reached'], TRUE)) {
      ($this->log)($result);
      $this->roundDue = self::isInRound($lane) ? 0 : $this->roundDue;
    }
  }

  /**
   * Takes the jobs of a survey, if it came about.
   *
   * @phpstan-param array{jobs: list<array<string, mixed>>, roundDue: int, warnings: list<string>}|null $survey
   */
  private function surveyed(?array $survey, float $now): void {
    if ($survey === NULL) {
      $this->chores['survey'] = $this->paused === NULL ? 0 : $now + self::PAUSED_SURVEY_INTERVAL;
      return;
    }
    $this->chores['survey'] = $now + self::SURVEY_INTERVAL;
    $lanes = [];
    foreach ($survey['jobs'] as $job) {
      $lanes[$job['id']] = $this->lanes[$job['id']] ?? new Lane();
      $lanes[$job['id']]->job = $job;
    }
    if (array_diff_key($lanes, $this->lanes)) {
      $this->lookout->nextAt = 0;
    }
    foreach (array_diff_key($this->lanes, $lanes) as $id => $gone) {
      if ($gone->running > 0) {
        $gone->retire();
        $lanes[$id] = $gone;
      }
    }
    $this->lanes = $lanes;
    $this->roundDue = $this->roundDue === 0 ? 0 : $survey['roundDue'];
    array_map($this->notice(...), array_diff($survey['warnings'], $this->warnings));
    $this->warnings = $survey['warnings'];
  }

  /**
   * Takes the counts of queues that are not in core's table.
   *
   * @phpstan-param list<string> $names
   * @phpstan-param list<int> $counts
   */
  private function counted(array $names, array $counts, float $now): void {
    $this->chores['count'] = $now + self::COUNT_INTERVAL;
    foreach ($counts as $index => $count) {
      $lane = $this->lanes["queue:$names[$index]"] ?? NULL;
      // A queue's count is allowed to be a guess.
      $lane?->see(max($count, (int) ($now - $lane->lastGiven > self::PATIENCE)), FALSE, $now);
    }
  }

  /**
   * Takes note of an attempt to set system.cron_last.
   */
  private function roundFinished(bool $completed, float $now): void {
    $this->chores['finish'] = $now + ($completed ? 0 : self::SURVEY_INTERVAL);
    $this->roundDue = $completed ? PHP_INT_MAX : $this->roundDue;
  }

  /**
   * Pauses for a reason, or with NULL goes on.
   */
  private function setPaused(?string $reason): void {
    if ($reason !== $this->paused) {
      $this->notice($reason === NULL ? 'Going on.' : "Paused: $reason --force overrides this.");
    }
    $this->paused = $reason;
  }

  /**
   * Frees a dead worker's job and items, without waiting for a new worker.
   */
  private function rescue(): void {
    try {
      $this->runner->rescue();
    }
    catch (\Throwable $e) {
      $this->notice("The next worker has to free what the last one held: {$e->getMessage()}");
    }
  }

}
