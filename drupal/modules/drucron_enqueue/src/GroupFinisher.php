<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron_enqueue\Event\GroupFinishedEvent;
use Drupal\drucron_enqueue\Storage\Members;
use Drupal\drucron_enqueue\Storage\Sql;
use Psr\Log\LoggerInterface;
use Symfony\Component\EventDispatcher\EventDispatcherInterface;

/**
 * Ends groups, dispatches their events, and prunes them.
 *
 * Any process may find that a group has ended, and one gets to say so. It
 * queues an errand for the event, which so outlives a kill and is retried like
 * any item.
 */
final class GroupFinisher {

  /**
   * The seconds for which a group is kept after its event.
   */
  private const KEEP_FINISHED = 7 * 86400;

  /**
   * The same after the last change of one whose event has not come.
   */
  private const KEEP_ABANDONED = 30 * 86400;

  private const CLOSED = Groups::UNDER_WAY . ' AND closed > 0';

  public function __construct(
    private readonly Sql $sql,
    private readonly Members $members,
    private readonly Groups $groups,
    private readonly JobRepository $jobs,
    private readonly TimeInterface $time,
    private readonly EventDispatcherInterface $dispatcher,
    private readonly LoggerInterface $logger,
  ) {}

  /**
   * Ends each closed group that has nothing left to wait for.
   */
  public function endAll(): void {
    array_map($this->end(...), $this->groups->ids(self::CLOSED));
  }

  /**
   * Has that done after the other queues, as core's cron has no event for it.
   */
  public function endAllLater(): void {
    foreach ($this->groups->ids(self::CLOSED) as $id) {
      $this->groups->sendErrand($id, FALSE);
    }
  }

  /**
   * Ends a group, if it is closed and has nothing left to wait for.
   */
  public function end(int $id): void {
    if ($this->groups->find($id)?->cancelled) {
      // Those that were in a process's hand then may have come back.
      $this->groups->discardWaiting($id);
    }
    elseif ($this->members->haveKnownTwin($id)) {
      return;
    }
    if ($this->members->haveWaiting($id)) {
      return;
    }
    $this->sql->atomically(function () use ($id): void {
      // Whoever is adding to the group has committed once this lock is granted.
      $group = $this->groups->find($id, $this->sql->forUpdate());
      if (!$group?->closed || $group->ended || (!$group->cancelled && $this->awaitsTwin($id))) {
        return;
      }
      $count = $this->members->count($id);
      if ($count['waiting'] === 0) {
        $final = array_intersect_key($count, array_flip(['done', 'failed', 'discarded']));
        $this->groups->update($id, $final + ['ended' => $this->time->getCurrentTime()]);
        $this->groups->sendErrand($id, TRUE);
      }
    });
  }

  /**
   * Dispatches the event of a group that has ended. A listener may throw.
   */
  public function announce(int $id): void {
    // A backend such as Redis can deliver the errand before the end's commit.
    $group = $this->sql->atomically(fn (): ?\stdClass => $this->groups->find($id, $this->sql->forShare()));
    if (!$group?->ended || $group->announced) {
      return;
    }
    // phpcs:ignore DrupalPractice.FunctionCalls.InsecureUnserialize
    $context = unserialize($this->sql->rows("SELECT context FROM {drucron_group} WHERE id = $id")[0]->context);
    $final = $this->groups->progress($id);
    $this->dispatcher->dispatch(new GroupFinishedEvent($id, $final->label, $context, $final->cancelled, $final->total, $final->done, $final->failed, $final->discarded));
    $this->groups->update($id, ['announced' => $this->time->getCurrentTime()]);
  }

  /**
   * Forgets old groups.
   */
  public function prune(): void {
    $now = $this->time->getCurrentTime();
    array_map($this->groups->delete(...), $this->groups->ids('announced BETWEEN 1 AND ' . ($now - self::KEEP_FINISHED)));
    $longAgo = $now - self::KEEP_ABANDONED;
    foreach ($this->groups->ids("announced = 0 AND (closed = 0 OR ended > 0) AND created < $longAgo") as $id) {
      $group = $this->groups->progress($id);
      if ($group->waiting === 0 && $group->changed < $longAgo) {
        $this->groups->delete($id);
        $this->logger->warning('Pruned the group @id, "@label", whose final step never ran: @cause.', [
          '@id' => $id,
          '@label' => $group->label,
          '@cause' => $group->state === GroupState::Open ? 'it was never closed' : 'its event did not succeed',
        ]);
      }
    }
  }

  /**
   * Whether a unique queue has dropped an item for one that is yet to end.
   */
  private function awaitsTwin(int $id): bool {
    foreach ($this->jobs->queues() as $job) {
      if ($job->options->unique && $this->members->haveTwinIn($id, Job::nameOf($job->id))) {
        return TRUE;
      }
    }
    return FALSE;
  }

}
