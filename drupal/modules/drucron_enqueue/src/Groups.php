<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Queue\QueueFactory;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron_enqueue\Storage\Members;
use Drupal\drucron_enqueue\Storage\QueueRows;
use Drupal\drucron_enqueue\Storage\Sql;

/**
 * Starts, closes, cancels and reads groups. GroupFinisher ends them.
 */
final class Groups {

  /**
   * The queue of the errands: to look if a group has ended, or to announce it.
   */
  public const QUEUE = 'drucron_groups';

  /**
   * Reads every column but the context.
   */
  private const SELECT = 'SELECT id, label, created, closed, cancelled, ended, announced, done, failed, discarded FROM {drucron_group}';

  public function __construct(
    private readonly Sql $sql,
    private readonly QueueRows $rows,
    private readonly Members $members,
    private readonly TimeInterface $time,
    private readonly QueueFactory $queues,
    private readonly GroupDiscarder $discarder,
    private readonly GroupMeter $meter,
  ) {}

  /**
   * Starts a group, and gives its id.
   */
  public function start(string $label, mixed $context): int {
    $label = trim(strtr(mb_scrub($label, 'UTF-8'), "\0", ' '));
    if ($label === '' || mb_strlen($label) > 255) {
      throw new InvalidValueException("A group's label must have 1 to 255 characters.");
    }
    $this->rows->ensureTable();
    $row = ['label' => $label, 'context' => serialize($context), 'created' => $this->time->getCurrentTime()];
    return (int) $this->sql->database->insert('drucron_group')->fields($row)->execute();
  }

  /**
   * A group's row, or NULL. $lock is the query's last clause.
   */
  public function find(int $id, string $lock = ''): ?\stdClass {
    return $this->sql->rows(self::SELECT . " WHERE id = $id $lock")[0] ?? NULL;
  }

  /**
   * The ids of the groups g that meet a condition, the oldest first.
   *
   * @phpstan-return list<int>
   */
  public function ids(string $condition): array {
    return array_map(intval(...), array_column($this->sql->rows("SELECT id FROM {drucron_group} g WHERE $condition ORDER BY id"), 'id'));
  }

  /**
   * Whether a group takes items. If so, it cannot end before the commit.
   *
   * @throws \Drupal\drucron_enqueue\RefusedException
   */
  public function admits(int $id): bool {
    $group = $this->get($id, $this->sql->forShare());
    // An item that is retried after its group's end must be able to succeed.
    if ($group->ended && !$group->cancelled && !$this->members->awaited($id)) {
      throw new RefusedException("The group $id, \"$group->label\", has finished and takes no more items. Add them before closing it, or from one of its items.");
    }
    return !$group->cancelled;
  }

  /**
   * Closes a group, unless it is closed.
   */
  public function close(int $id): void {
    $this->sql->atomically(function () use ($id): void {
      if (!$this->get($id, $this->sql->forUpdate())->closed) {
        $this->update($id, ['closed' => $this->time->getCurrentTime()]);
        $this->sendErrand($id, FALSE);
      }
    });
  }

  /**
   * Cancels a group, unless it has ended.
   */
  public function cancel(int $id): void {
    $isUnderWay = $this->sql->atomically(function () use ($id): bool {
      $group = $this->get($id, $this->sql->forUpdate());
      if (!$group->ended) {
        $now = $this->time->getCurrentTime();
        $this->update($id, ['closed' => $group->closed ?: $now, 'cancelled' => $now, 'awaited_id' => 0]);
      }
      return !$group->ended;
    });
    if ($isUnderWay) {
      $this->discarder->discard($id);
      $this->sendErrand($id, FALSE);
    }
  }

  /**
   * Where a group stands.
   */
  public function progress(int $id): GroupProgress {
    return $this->meter->measure($this->get($id));
  }

  /**
   * The groups that have not finished, and then the latest that have.
   *
   * @phpstan-return list<\Drupal\drucron_enqueue\GroupProgress>
   */
  public function current(): array {
    return array_map($this->meter->measure(...), [
      ...$this->sql->rows(self::SELECT . ' WHERE announced = 0 ORDER BY id LIMIT 100'),
      ...$this->sql->rows(self::SELECT . ' WHERE announced > 0 ORDER BY announced DESC, id DESC LIMIT 5'),
    ]);
  }

  /**
   * Changes a group's row.
   *
   * @phpstan-param array<string, int|string> $fields
   */
  public function update(int $id, array $fields): void {
    $this->sql->database->update('drucron_group')->fields($fields)->condition('id', $id)->execute();
  }

  /**
   * Queues an errand: to look if a group, or any, has ended; or to announce it.
   */
  public function sendErrand(?int $id, bool $announces): void {
    // Through Drupal's API, as the site's default backend may be any.
    $this->queues->get(self::QUEUE)->createItem(['group' => $id, 'announces' => $announces]);
  }

  /**
   * Forgets a group.
   */
  public function delete(int $id): void {
    $this->members->forget($id);
    $this->sql->database->delete('drucron_group')->condition('id', $id)->execute();
  }

  /**
   * The row of a group that must exist.
   */
  private function get(int $id, string $lock = ''): \stdClass {
    return $this->find($id, $lock) ?? throw new RefusedException("There is no group $id. It has been pruned, or the transaction that started it was rolled back.");
  }

}
