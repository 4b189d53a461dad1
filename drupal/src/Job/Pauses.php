<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\drucron\Database\Tables;

/**
 * The pauses that operators have set. They are state, and so never imported.
 */
final class Pauses {

  /**
   * In place of a job id: every job.
   */
  public const ALL = '*';

  /**
   * For so many seconds a process may go by what it last read.
   */
  public const LAG = 0.25;

  /**
   * In state: when a suspension was last ended by hand. Supervisors watch it.
   */
  public const RESUMED_KEY = 'drucron.resumed';

  /**
   * Each pause is a row, so that two operators never undo each other's.
   */
  public const COLLECTION = 'drucron.pauses';

  /**
   * In state: the latest pauses that have ended, each with its job.
   */
  private const PAST_KEY = 'drucron.past_pauses';

  private const MOST_PAST = 100;

  /**
   * What was last read.
   *
   * @var array<string, array{since: int, until: int|null}>
   */
  private array $stored = [];

  /**
   * When that was, in monotonic seconds.
   */
  private float $readAt = -INF;

  public function __construct(
    private readonly KeyValueFactoryInterface $keyValue,
    private readonly TimeInterface $time,
    private readonly Tables $tables,
    private readonly Connection $database,
  ) {}

  /**
   * The pauses in force, with their Unix times.
   *
   * @phpstan-return array<string, array{since: int, until: int|null}>
   */
  public function all(): array {
    $now = hrtime(TRUE) / 1e9;
    if ($now - $this->readAt > self::LAG) {
      $this->stored = $this->keyValue->get(self::COLLECTION)->getAll();
      $this->readAt = $now;
    }
    return array_filter($this->stored, fn (array $pause): bool => ($pause['until'] ?? INF) > $this->time->getCurrentTime());
  }

  /**
   * Whether a job is paused, by itself or with all others.
   */
  public function isPaused(string $job): bool {
    $pauses = $this->all();
    return isset($pauses[$job]) || isset($pauses[self::ALL]);
  }

  /**
   * For how many seconds since a Unix time any of some jobs has been paused.
   *
   * @phpstan-param list<string> $jobs
   */
  public function secondsPaused(array $jobs, int $from): int {
    $this->all();
    $jobs[] = self::ALL;
    $pauses = array_filter($this->withPast($this->stored), fn (array $pause): bool => in_array($pause['job'], $jobs, TRUE));
    usort($pauses, fn (array $a, array $b): int => $a['since'] <=> $b['since']);
    $seconds = 0;
    foreach ($pauses as $pause) {
      $seconds += max($pause['until'] - max($pause['since'], $from), 0);
      $from = max($from, $pause['until']);
    }
    return $seconds;
  }

  /**
   * The Unix times until which workers have suspended their queues, by job.
   *
   * @phpstan-return array<string, int>
   */
  public function suspensions(): array {
    $clock = $this->tables->clock();
    $rows = $this->tables->rows("SELECT [job], [suspended_until] - $clock AS [rest] FROM {drucron_pace} WHERE [suspended_until] > $clock ORDER BY [job]");
    return array_map(fn (mixed $rest): int => $this->time->getCurrentTime() + (int) ceil($rest / 1000), array_column($rows, 'rest', 'job'));
  }

  /**
   * The Unix times at which queues with a rate limit last started an item.
   *
   * @phpstan-return array<string, float>
   */
  public function lastStarts(): array {
    $rows = $this->tables->rows("SELECT [job], [next_start] - [spacing] - 1000 * {$this->tables->clock()} AS [ahead] FROM {drucron_pace} WHERE [spacing] > 0");
    return array_map(fn (mixed $ahead): float => $this->time->getCurrentMicroTime() + $ahead / 1e6, array_column($rows, 'ahead', 'job'));
  }

  /**
   * Pauses a job or ALL, for so many seconds or until it is resumed.
   */
  public function pause(string $job, ?float $seconds = NULL): void {
    $now = $this->time->getCurrentTime();
    $this->remember($this->keyValue->get(self::COLLECTION)->getMultiple([$job]));
    $this->keyValue->get(self::COLLECTION)->set($job, [
      'since' => $this->all()[$job]['since'] ?? $now,
      'until' => $seconds === NULL ? NULL : $now + (int) ceil($seconds),
    ]);
    $this->readAt = -INF;
  }

  /**
   * Ends a job's pause and suspension, the pause of ALL, or with NULL all.
   */
  public function resume(?string $job): void {
    $store = $this->keyValue->get(self::COLLECTION);
    $this->remember($job === NULL ? $store->getAll() : $store->getMultiple([$job]));
    $job === NULL ? $store->deleteAll() : $store->delete($job);
    foreach (array_filter(array_keys($this->suspensions()), fn (string $queue): bool => $queue === ($job ?? $queue)) as $queue) {
      $this->database->update('drucron_pace')->fields(['suspended_until' => 0])->condition('job', $queue)->execute();
      $this->keyValue->get('state')->set(self::RESUMED_KEY, $this->time->getCurrentMicroTime());
    }
    $this->readAt = -INF;
  }

  /**
   * Keeps the times of pauses that are about to be ended or replaced.
   *
   * @phpstan-param array<string, array{since: int, until: int|null}> $pauses
   */
  private function remember(array $pauses): void {
    if ($pauses) {
      $this->keyValue->get('state')->set(self::PAST_KEY, array_slice($this->withPast($pauses), -self::MOST_PAST));
    }
  }

  /**
   * The past pauses, and then some stored ones as far as they have come.
   *
   * @phpstan-param array<string, array{since: int, until: int|null}> $pauses
   * @phpstan-return list<array{job: string, since: int, until: int}>
   */
  private function withPast(array $pauses): array {
    $all = $this->keyValue->get('state')->get(self::PAST_KEY, []);
    foreach ($pauses as $job => $pause) {
      $all[] = ['job' => $job, 'until' => min($pause['until'] ?? PHP_INT_MAX, $this->time->getCurrentTime())] + $pause;
    }
    return $all;
  }

}
