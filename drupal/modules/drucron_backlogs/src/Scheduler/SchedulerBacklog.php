<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\Scheduler;

use Drupal\drucron\Backlog\Batch;
use Drupal\drucron\Text;
use Drupal\drucron_backlogs\ModuleBacklog;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * What Scheduler should have published or unpublished by now.
 *
 * Its dates have no index. So the coming ones are looked up once, and again
 * when a saved entity has changed the stamp.
 */
final class SchedulerBacklog extends ModuleBacklog {

  public const ID = 'backlog:scheduler';
  public const COLLECTION = 'drucron_backlogs.scheduler';
  public const FIELDS = ['publish' => 'publish_on', 'unpublish' => 'unpublish_on'];

  /**
   * For how many seconds ahead the dates are looked up.
   */
  private const HORIZON = 120;

  /**
   * The same for nextDue(), whose answer must last longer.
   */
  private const FORESIGHT = 3600;

  public function __construct(ContainerInterface $services) {
    parent::__construct($services, self::ID, 'scheduler');
  }

  /**
   * {@inheritdoc}
   */
  public function label(): string {
    return Text::t('Scheduler: Scheduled content');
  }

  /**
   * {@inheritdoc}
   */
  public function count(): int {
    return $this->countDue($this->services->get('datetime.time')->getCurrentTime(), FALSE);
  }

  /**
   * {@inheritdoc}
   */
  public function nextDue(): int {
    $now = $this->services->get('datetime.time')->getCurrentTime();
    $coming = array_filter(array_keys($this->dates($now + self::FORESIGHT)), fn (int $date): bool => $date > $now);
    return min([$now + self::FORESIGHT, ...$coming]);
  }

  /**
   * A cron run tries every entity, and there is no service to be down.
   */
  public function failuresBeforeRest(): int {
    return 0;
  }

  /**
   * {@inheritdoc}
   */
  public function findItems(array $ids): array {
    $found = [];
    $manager = $this->services->get('scheduler.manager');
    foreach (array_keys($manager->getPlugins()) as $type) {
      foreach ($manager->stillDue(array_values(preg_filter("~^$type/~", '', $ids)), $type) as $entity) {
        $found["$type/{$entity->id()}"] = $entity->hasLinkTemplate('canonical') ? $entity->toUrl() : NULL;
      }
    }
    return $found;
  }

  /**
   * {@inheritdoc}
   */
  protected function workBatch(Batch $batch, bool $isFirst): void {
    $manager = $this->services->get('scheduler.manager');
    $manager->batch = $batch;
    try {
      // Also with nothing due, since other modules can add to its list.
      $this->services->get('module_handler')->invoke('scheduler', 'cron');
    }
    finally {
      $manager->batch = NULL;
    }
    // Scheduler does what was due when the process began, and leaves the rest.
    $due = $this->countDue($this->services->get('datetime.time')->getRequestTime(), TRUE);
    $batch->isBusy = $batch->isBusy || ($batch->done === 0 && $this->count() > $due);
  }

  /**
   * How many dates have come by a time.
   */
  private function countDue(int $time, bool $afresh): int {
    $store = $this->services->get('keyvalue')->get(self::COLLECTION);
    $stored = $store->getMultiple(['stamp', 'coming']);
    [$stamp, $coming] = [$stored['stamp'] ?? '', $stored['coming'] ?? NULL];
    if ($afresh || $coming === NULL || $coming['stamp'] !== $stamp || $coming['until'] < $time) {
      $until = $this->services->get('datetime.time')->getCurrentTime() + self::HORIZON;
      $store->set('coming', $coming = ['stamp' => $stamp, 'until' => $until, 'dates' => $this->dates($until)]);
    }
    return array_sum(array_filter($coming['dates'], fn (int $date): bool => $date <= $time, ARRAY_FILTER_USE_KEY));
  }

  /**
   * How many translations have each date, up to a time.
   *
   * @phpstan-return array<int, int>
   */
  private function dates(int $until): array {
    $manager = $this->services->get('scheduler.manager');
    $dates = [];
    foreach ($manager->getPlugins() as $type => $plugin) {
      $storage = $this->services->get('entity_type.manager')->getStorage($type);
      $id = $storage->getEntityType()->getKey('id');
      foreach (self::FIELDS as $process => $field) {
        $bundles = $manager->getEnabledTypes($type, $process);
        if (!$bundles) {
          continue;
        }
        $alias = 'items';
        $query = $storage->getAggregateQuery()->accessCheck(FALSE)->condition($field, $until, '<=')->groupBy($field)->aggregate($id, 'COUNT', NULL, $alias);
        if ($plugin->typeFieldName()) {
          $query->condition($plugin->typeFieldName(), $bundles, 'IN');
        }
        foreach (($storage->getEntityType()->isRevisionable() ? $query->latestRevision() : $query)->execute() as $row) {
          $dates[(int) $row[$field]] = ($dates[(int) $row[$field]] ?? 0) + (int) $row[$alias];
        }
      }
    }
    return $dates;
  }

}
