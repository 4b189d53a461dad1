<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;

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
   * Each pause is a row, so that two operators never undo each other's.
   */
  private const COLLECTION = 'drucron.pauses';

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
   * Pauses a job or ALL, for so many seconds or until it is resumed.
   */
  public function pause(string $job, ?float $seconds = NULL): void {
    $now = $this->time->getCurrentTime();
    $this->keyValue->get(self::COLLECTION)->set($job, [
      'since' => $this->all()[$job]['since'] ?? $now,
      'until' => $seconds === NULL ? NULL : $now + (int) ceil($seconds),
    ]);
    $this->readAt = -INF;
  }

  /**
   * Ends the pause of a job, or that of ALL, or with NULL every one.
   */
  public function resume(?string $job): void {
    $store = $this->keyValue->get(self::COLLECTION);
    $job === NULL ? $store->deleteAll() : $store->delete($job);
    $this->readAt = -INF;
  }

}
