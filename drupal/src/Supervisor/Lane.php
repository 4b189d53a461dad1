<?php

declare(strict_types=1);

namespace Drupal\drucron\Supervisor;

use Drupal\drucron\Run\JobResult;

/**
 * What the supervisor knows of one job, and so when to hand it to a worker.
 *
 * It only has to be about right: the worker asks again, under the job's lock.
 */
final class Lane {

  /**
   * How long a queue rests where core would leave it until the next run.
   */
  private const REST = 60;

  /**
   * Stands for "more than there are workers".
   */
  private const PLENTY = 1000000;

  /**
   * The job's entry in the last survey.
   *
   * @var array<string, mixed>
   */
  public array $job;

  /**
   * How many of this supervisor's workers have it.
   */
  public int $running = 0;

  /**
   * When it was last handed to one.
   */
  public float $lastGiven = -INF;

  /**
   * The claimable items that no worker is on its way to.
   */
  private int $waiting = 0;

  /**
   * The items that were passed over, and so are no reason for a visit.
   */
  private int $passedOver = 0;

  /**
   * Until when that holds.
   */
  private float $passedOverUntil = 0;

  /**
   * Until when it is left alone.
   */
  private float $heldUntil = 0;

  /**
   * The visits in a row that came to nothing.
   */
  private int $setbacks = 0;

  /**
   * The working time that a scheduled queue has left of its turn.
   */
  private float $turnLeft = 0;

  /**
   * Whether a short visit was not enough to get one item out of the way.
   */
  private bool $needsFullBudget = FALSE;

  /**
   * Whether it is a queue that is worked as items arrive, at least for now.
   */
  public function isWatched(): bool {
    return $this->job['queue'] !== NULL && ($this->job['due'] === NULL || $this->turnLeft > 0);
  }

  /**
   * Whether only the sight of an item is missing for it to get a worker.
   */
  public function needsLook(float $now): bool {
    return $this->isWatched() && $this->waiting === 0 && $now >= $this->heldUntil && $this->running < $this->job['concurrency'];
  }

  /**
   * Whether a worker should take it now.
   *
   * @param float $now
   *   By Pool::now().
   * @param int $time
   *   Unix time.
   */
  public function isReady(float $now, int $time): bool {
    return $now >= $this->heldUntil && ($this->isWatched()
      ? $this->waiting > 0 && $this->running < $this->job['concurrency']
      : $this->job['due'] <= $time && $this->running === 0);
  }

  /**
   * Takes note of how many claimable items there are, exactly or at least.
   */
  public function see(int $count, bool $exact, float $now): void {
    if ($now >= $this->passedOverUntil || ($exact && $this->running === 0 && $count < $this->passedOver)) {
      $this->passedOver = $now >= $this->passedOverUntil ? 0 : $count;
    }
    $this->waiting = max($count - $this->passedOver, $exact ? 0 : $this->waiting);
  }

  /**
   * The task for a worker that takes it now.
   *
   * @param float $slice
   *   How long a queue may keep the worker.
   * @param float $now
   *   By Pool::now().
   *
   * @phpstan-return array<string, mixed>
   */
  public function give(float $slice, float $now): array {
    $this->running++;
    $this->lastGiven = $now;
    $this->waiting = max($this->waiting - 1, 0);
    $budget = $this->turnLeft > 0 ? $this->turnLeft : $this->job['budget'];
    return [
      'do' => 'job',
      'job' => $this->job['id'],
      'resident' => TRUE,
      'force' => $this->turnLeft > 0,
      'evenIfOff' => !$this->job['enabled'],
      'budget' => $this->job['queue'] === NULL ? NULL : ($this->needsFullBudget ? $budget : min($budget, $slice)),
    ];
  }

  /**
   * Gives it to no more workers, unless a later survey has it again.
   */
  public function retire(): void {
    $this->job['due'] = PHP_INT_MAX;
    $this->job['concurrency'] = 0;
  }

  /**
   * Takes a worker's answer.
   *
   * @phpstan-param array<string, mixed> $task
   * @phpstan-param array<string, mixed> $answer
   */
  public function takeBack(array $task, array $answer, float $now): void {
    $sharers = $this->running--;
    $result = $answer['result'];
    if ($result === NULL) {
      // The worker turned it down, so it is as ready as it was.
      $this->waiting++;
      return;
    }
    if ($this->job['due'] !== NULL) {
      // Without an answer, the next survey tells.
      $this->job['due'] = $answer['due'] ?? PHP_INT_MAX;
      $left = ($task['force'] ? $this->turnLeft : $this->job['budget']) - $result->seconds / $sharers;
      $this->turnLeft = in_array($result->stop, ['budget', 'interrupted'], TRUE) && $left > 0.01 ? $left : 0;
    }
    if ($result->passedOver > 0) {
      [$this->passedOver, $this->passedOverUntil] = [$result->passedOver, $now + self::REST];
    }
    $this->waiting = match (TRUE) {
      $result->stop === 'drained' => 0,
      $result->stop === 'budget' => self::PLENTY,
      default => max($this->waiting, 1),
    };
    $this->heldUntil = max($this->heldUntil, $now + $this->pause($result, $answer['suspendedFor'] ?? NULL));
  }

  /**
   * How long to leave the job alone after a result.
   */
  private function pause(JobResult $result, ?float $suspendedFor): float {
    $stalled = $result->stop === 'budget' && $result->moved() + $result->passedOver === 0;
    [$hadFullBudget, $this->needsFullBudget] = [$this->needsFullBudget, $stalled];
    $fruitful = $this->job['queue'] === NULL ? in_array($result->outcome, ['succeeded', 'failed'], TRUE) : $result->moved() > 0;
    $this->setbacks = $fruitful ? 0 : $this->setbacks + 1;
    $growing = 2 ** min($this->setbacks, 10);

    return match (TRUE) {
      $result->stop === 'suspended' => max($suspendedFor ?? self::REST, $fruitful ? 0 : 1),
      $result->stop === 'error' => min(2 * $growing, self::REST),
      $result->outcome === 'died' => min($growing / 2 - 1, self::REST),
      $result->outcome === 'locked' => 1,
      $stalled => $hadFullBudget ? self::REST : 0,
      // Once is a race that another host has won.
      default => $this->setbacks > 1 && $result->passedOver === 0 ? min($growing / 16, 2) : 0,
    };
  }

}
