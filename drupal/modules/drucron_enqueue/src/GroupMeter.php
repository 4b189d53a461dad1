<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron_enqueue\Storage\Members;

/**
 * Works out where a group stands.
 */
final class GroupMeter {

  public function __construct(
    private readonly Members $members,
    private readonly Pauses $pauses,
    private readonly TimeInterface $time,
  ) {}

  /**
   * Counts a group's items, unless its row has the final counts.
   */
  public function measure(\stdClass $group): GroupProgress {
    $state = match (TRUE) {
      $group->announced > 0 => GroupState::Finished,
      $group->ended > 0 => GroupState::Finishing,
      $group->closed > 0 => GroupState::Closed,
      default => GroupState::Open,
    };
    $facts = [(int) $group->id, $group->label, $state, $group->cancelled > 0, (int) $group->created];
    if ($group->ended) {
      return new GroupProgress(...$facts, changed: (int) $group->ended, done: (int) $group->done, failed: (int) $group->failed, discarded: (int) $group->discarded, waiting: 0, secondsLeft: 0);
    }
    $count = $this->members->count((int) $group->id);
    $jobs = array_map(fn (string $queue): string => Job::QUEUE_PREFIX . $queue, $count['queues']);
    $worked = $count['done'] + $count['failed'];
    $start = max($count['first'], (int) $group->created);
    $spent = max($this->time->getCurrentTime() - $start - $this->pauses->secondsPaused($jobs, $start), 1);
    return new GroupProgress(
      ...$facts,
      changed: max($count['last'], (int) $group->created),
      done: $count['done'],
      failed: $count['failed'],
      discarded: $count['discarded'],
      waiting: $count['waiting'],
      secondsLeft: $worked > 0 ? (int) ceil($spent * $count['waiting'] / $worked) : NULL,
      paused: $jobs && $jobs === array_filter($jobs, $this->pauses->isPaused(...)),
    );
  }

}
