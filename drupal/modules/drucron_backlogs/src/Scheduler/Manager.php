<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\Scheduler;

use Drupal\Core\Entity\ContentEntityInterface;
use Drupal\Core\Entity\EntityInterface;
use Drupal\drucron\Backlog\Batch;
use Drupal\drucron_backlogs\WaitingLock;
use Drupal\scheduler\SchedulerManager;

/**
 * Scheduler's manager, for one process at a time, and item by item in a batch.
 */
final class Manager extends SchedulerManager {

  private const LOCK = 'drucron_backlogs.scheduler';

  /**
   * The seconds that one entity may take before another process gets the lock.
   */
  private const PATIENCE = 60;

  /**
   * The backlog's batch, while one is under way.
   */
  public ?Batch $batch = NULL;

  /**
   * Keeps the backlog, the hook, the command and the URL apart.
   */
  public WaitingLock $lock;

  /**
   * The field of the dates that are being worked.
   */
  private string $field = '';

  /**
   * Whether a module has said that it is too early for the entity in hand.
   */
  private bool $isEarly = FALSE;

  /**
   * {@inheritdoc}
   */
  public function publish(): bool {
    return $this->alone('publish', fn (): bool => parent::publish());
  }

  /**
   * {@inheritdoc}
   */
  public function unpublish(): bool {
    return $this->alone('unpublish', fn (): bool => parent::unpublish());
  }

  /**
   * {@inheritdoc}
   */
  public function isAllowed(EntityInterface $entity, $process) {
    $isAllowed = parent::isAllowed($entity, $process);
    $this->isEarly = $this->isEarly || !$isAllowed;
    return $isAllowed;
  }

  /**
   * The entities of a type that still have one of Scheduler's dates to come.
   *
   * @phpstan-param list<string> $ids
   * @phpstan-return array<\Drupal\Core\Entity\ContentEntityInterface>
   */
  public function stillDue(array $ids, string $type): array {
    $isDue = fn (ContentEntityInterface $entity): bool => (bool) array_filter(SchedulerBacklog::FIELDS, fn (string $field): bool => $this->isDue($entity, $field));
    return array_filter(parent::loadEntities($ids, $type), $isDue);
  }

  /**
   * Hands Scheduler its entities, and sees what it has made of each.
   *
   * @phpstan-ignore method.childReturnType (Scheduler only loops over them.)
   */
  protected function loadEntities(array $ids, string $type): \Generator {
    foreach (parent::loadEntities($ids, $type) as $id => $entity) {
      $this->lock->acquire(self::LOCK, self::PATIENCE);
      if ($this->batch?->take("$type/$id") === FALSE) {
        continue;
      }
      $wasDue = $this->isDue($entity, $this->field);
      $this->isEarly = FALSE;
      yield $id => $entity;
      if ($this->batch !== NULL && $wasDue) {
        $saved = parent::loadEntities([$id], $type)[$id] ?? NULL;
        match (TRUE) {
          $saved === NULL || !$this->isDue($saved, $this->field) => $this->batch->done++,
          // @phpstan-ignore match.alwaysFalse (Scheduler has run meanwhile.)
          $this->isEarly => $this->batch->postpone("$type/$id"),
          default => $this->batch->fail("$type/$id", "Its date $this->field has come, but a module has refused the change. Scheduler's log names it"),
        };
      }
    }
  }

  /**
   * Publishes or unpublishes, once no other process does.
   */
  private function alone(string $process, \Closure $work): bool {
    if (!$this->lock->acquire(self::LOCK, self::PATIENCE)) {
      if ($this->batch !== NULL) {
        $this->batch->isBusy = TRUE;
      }
      return FALSE;
    }
    $this->field = SchedulerBacklog::FIELDS[$process];
    try {
      return $work();
    }
    finally {
      $this->lock->release(self::LOCK);
    }
  }

  /**
   * Whether the date in a field of any translation has come.
   */
  private function isDue(ContentEntityInterface $entity, string $field): bool {
    $dates = array_map(fn (string $language): int => (int) ($entity->getTranslation($language)->$field->value ?? 0), array_keys($entity->getTranslationLanguages()));
    return min(array_filter($dates) ?: [INF]) <= $this->time->getRequestTime();
  }

}
