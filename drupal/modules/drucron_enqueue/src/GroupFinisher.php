<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\drucron\Queue\Expire;
use Drupal\drucron\Triage\QueueClearer;
use Drupal\drucron_enqueue\Event\GroupFinishedEvent;
use Drupal\drucron_enqueue\Storage\Copies;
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

  private const CLOSED = Members::UNDER_WAY . ' AND closed > 0';

  private const FINISHING = 'announced = 0 AND ended > 0';

  public function __construct(
    private readonly Sql $sql,
    private readonly Members $members,
    private readonly Copies $copies,
    private readonly Groups $groups,
    private readonly GroupDiscarder $discarder,
    private readonly QueueClearer $clearer,
    private readonly TimeInterface $time,
    private readonly EventDispatcherInterface $dispatcher,
    private readonly LoggerInterface $logger,
  ) {}

  /**
   * Ends each closed group that has nothing left to wait for.
   */
  public function endAll(): void {
    // A group is worth a look once the item that it was waiting for has ended.
    $awaited = 'SELECT 1 FROM {queue} q WHERE q.item_id = g.awaited_id AND q.created <= g.awaited_created AND NOT ' . Expire::isAsideSql('q.expire');
    array_map($this->end(...), $this->groups->ids(self::CLOSED . " AND ($awaited) IS NULL"));
  }

  /**
   * The same, and makes up for lost errands.
   */
  public function catchUp(): void {
    $this->resendLost();
    $this->endAll();
  }

  /**
   * The same after the other queues, as core's cron has no event for that.
   */
  public function catchUpLater(): void {
    $this->resendLost();
    if ($this->sql->rows('SELECT id FROM {drucron_group} WHERE ' . self::CLOSED . ' LIMIT 1')) {
      $this->groups->sendErrand(NULL, FALSE);
    }
  }

  /**
   * Ends a group, if it is closed and has nothing left to wait for.
   */
  public function end(int $id): void {
    $group = $this->groups->find($id);
    // An item that a process has in hand may come back, and must go then.
    if (!$group?->closed || $group->ended || ($group->cancelled && !$this->discarder->discard($id))) {
      return;
    }
    $awaited = $this->members->awaited($id);
    $this->sql->atomically(function () use ($id, $awaited, $group): void {
      // Whoever is adding to the group has committed once this lock is granted.
      // A mere note is not worth waiting for that.
      $locked = $this->groups->find($id, $awaited ? $this->sql->forUpdateUnlessLocked() : $this->sql->forUpdate());
      // Whoever has cancelled it meanwhile sends another errand.
      if ($locked === NULL || $locked->ended || $locked->cancelled !== $group->cancelled) {
        return;
      }
      $uniqueQueues = $awaited || $group->cancelled ? [] : $this->copies->queues();
      foreach ($uniqueQueues as $queue) {
        $awaited ??= $this->copies->awaited($id, $queue);
      }
      $awaited
        ? $this->groups->update($id, ['awaited_id' => $awaited->item_id, 'awaited_created' => $awaited->created])
        : $this->conclude($id, $uniqueQueues);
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
    foreach ($this->groups->ids("announced = 0 AND created < $longAgo AND (ended BETWEEN 1 AND $longAgo OR (closed = 0 AND {$this->members->idleSince($longAgo)}))") as $id) {
      $group = $this->groups->progress($id);
      $this->groups->delete($id);
      $this->logger->warning('Pruned the group @id, "@label", whose final step never ran: @cause.', [
        '@id' => $id,
        '@label' => $group->label,
        '@cause' => $group->state === GroupState::Open ? 'it was never closed' : 'its event did not succeed',
      ]);
    }
  }

  /**
   * Gives a locked group its final counts, unless an item has just come.
   *
   * @phpstan-param list<string> $uniqueQueues
   */
  private function conclude(int $id, array $uniqueQueues): void {
    $count = $this->members->count($id);
    if ($count['waiting'] === 0) {
      $failedCopies = array_sum(array_map(fn (string $queue): int => $this->copies->countFailed($id, $queue, $count['first']), $uniqueQueues));
      $this->groups->update($id, [
        'done' => $count['done'] - $failedCopies,
        'failed' => $count['failed'] + $failedCopies,
        'discarded' => $count['discarded'],
        'ended' => $this->time->getCurrentTime(),
      ]);
      $this->groups->sendErrand($id, TRUE);
    }
  }

  /**
   * Sends the events again if some errands are gone, however that came about.
   *
   * Nothing says which. The errand for an event that has succeeded is harmless.
   */
  private function resendLost(): void {
    $finishing = $this->groups->ids(self::FINISHING);
    $errands = $finishing ? $this->clearer->measure(Groups::QUEUE)->total() : 0;
    // These were finishing all the while, so each had an errand to be counted.
    $finishing = count($finishing) > $errands ? array_intersect($finishing, $this->groups->ids(self::FINISHING)) : [];
    foreach (count($finishing) > $errands ? $finishing : [] as $id) {
      $this->groups->sendErrand($id, TRUE);
    }
  }

}
