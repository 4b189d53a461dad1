<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\Hook;

use Drupal\Component\Utility\DeprecationHelper;
use Drupal\Core\Database\Connection;
use Drupal\Core\Entity\ContentEntityInterface;
use Drupal\Core\Entity\EntityInterface;
use Drupal\Core\Entity\EntityTypeManagerInterface;
use Drupal\Core\Hook\Attribute\Hook;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\drucron\Queue\HeldItems;
use Drupal\drucron\Queue\Wake;
use Drupal\drucron_backlogs\HookSharing;
use Drupal\drucron_backlogs\Scheduler\SchedulerBacklog;
use Drupal\drucron_backlogs\SearchApi\IndexBacklog;
use Drupal\search_api\Plugin\search_api\datasource\ContentEntityTrackingManager;

/**
 * Tells the backlogs of Scheduler and Search API of saved entities.
 */
final class EntityHooks {

  public function __construct(
    private readonly Connection $database,
    private readonly EntityTypeManagerInterface $entityTypes,
    private readonly KeyValueFactoryInterface $keyValue,
    private readonly HookSharing $sharing,
    private readonly ?ContentEntityTrackingManager $tracking = NULL,
  ) {}

  /**
   * Implements hook_entity_presave().
   */
  #[Hook('entity_presave')]
  public function saving(EntityInterface $entity): void {
    if (HeldItems::hook() === NULL || !$entity instanceof ContentEntityInterface) {
      return;
    }
    if (self::isScheduled($entity)) {
      $this->sharing->holdForHook(SchedulerBacklog::ID);
    }
    foreach ($this->tracking?->getIndexesForEntity($entity) ?? [] as $index) {
      $this->sharing->holdForHook(IndexBacklog::PREFIX . $index->id());
    }
  }

  /**
   * Implements hook_entity_insert().
   */
  #[Hook('entity_insert')]
  public function inserted(EntityInterface $entity): void {
    $this->askForCounts($entity);
    if (self::isScheduled($entity)) {
      $this->afterCommit($this->stampDates(...));
    }
  }

  /**
   * Implements hook_entity_update().
   */
  #[Hook('entity_update')]
  public function updated(EntityInterface $entity): void {
    $this->askForCounts($entity);
    $original = DeprecationHelper::backwardsCompatibleCall(\Drupal::VERSION, '11.2.0', fn () => $entity->getOriginal(), fn () => $entity->original ?? NULL);
    if (self::isScheduled($entity) || self::isScheduled($original)) {
      $this->afterCommit($this->stampDates(...));
      $this->afterCommit(fn () => $this->shortenWait(SchedulerBacklog::ID, ["{$entity->getEntityTypeId()}/{$entity->id()}"]));
    }
    if ($this->tracking !== NULL && $entity instanceof ContentEntityInterface && empty($entity->search_api_skip_tracking)) {
      $this->afterCommit(fn () => $this->trackAgain($entity));
    }
  }

  /**
   * Tells a supervisor of many sites, which keeps no process that counts.
   */
  private function askForCounts(EntityInterface $entity): void {
    if ($entity instanceof ContentEntityInterface) {
      Wake::supervisor($this->database, Wake::RECOUNT);
    }
  }

  /**
   * Has Scheduler's backlog look its dates up again.
   */
  private function stampDates(): void {
    $this->keyValue->get(SchedulerBacklog::COLLECTION)->set('stamp', bin2hex(random_bytes(8)));
  }

  /**
   * Marks an entity for indexing, as a batch may have just done its old state.
   */
  private function trackAgain(ContentEntityInterface $entity): void {
    $items = array_map(fn (string $language): string => "entity:{$entity->getEntityTypeId()}/{$entity->id()}:$language", array_keys($entity->getTranslationLanguages()));
    foreach ($this->tracking->getIndexesForEntity($entity) as $index) {
      if ($index->status() && $index->hasValidTracker()) {
        // The batch may also have put that state back into the cache.
        $this->entityTypes->getStorage($entity->getEntityTypeId())->resetCache([$entity->id()]);
        $index->getTrackerInstance()->trackItemsUpdated($items);
        $this->shortenWait(IndexBacklog::PREFIX . $index->id(), $items);
      }
    }
  }

  /**
   * Takes failed items back to cron's pace, as a save may have mended them.
   *
   * @phpstan-param list<string> $items
   */
  private function shortenWait(string $job, array $items): void {
    $this->database->update('drucron_failure')->fields(['due' => 1])->condition('job', $job)->condition('item', $items, 'IN')->condition('due', 1, '>')->execute();
  }

  /**
   * Calls a function once other processes can see the entity.
   */
  private function afterCommit(\Closure $call): void {
    if ($this->database->inTransaction()) {
      $this->database->transactionManager()->addPostTransactionCallback(fn (bool $committed) => $committed ? $call() : NULL);
    }
    else {
      $call();
    }
  }

  /**
   * Whether any translation has one of Scheduler's dates.
   */
  private static function isScheduled(?EntityInterface $entity): bool {
    if (!$entity instanceof ContentEntityInterface) {
      return FALSE;
    }
    foreach (array_filter(SchedulerBacklog::FIELDS, $entity->hasField(...)) as $field) {
      foreach (array_keys($entity->getTranslationLanguages()) as $language) {
        if (!$entity->getTranslation($language)->get($field)->isEmpty()) {
          return TRUE;
        }
      }
    }
    return FALSE;
  }

}
