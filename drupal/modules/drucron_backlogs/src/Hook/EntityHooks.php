<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\Hook;

use Drupal\Component\Utility\DeprecationHelper;
use Drupal\Core\Database\Connection;
use Drupal\Core\Entity\ContentEntityInterface;
use Drupal\Core\Entity\EntityInterface;
use Drupal\Core\Hook\Attribute\Hook;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\drucron_backlogs\Scheduler\SchedulerBacklog;

/**
 * Tells Scheduler's backlog when dates change.
 */
final class EntityHooks {

  public function __construct(
    private readonly Connection $database,
    private readonly KeyValueFactoryInterface $keyValue,
  ) {}

  /**
   * Implements hook_entity_insert() and hook_entity_update().
   */
  #[Hook('entity_insert')]
  #[Hook('entity_update')]
  public function saved(EntityInterface $entity): void {
    if (!$entity instanceof ContentEntityInterface || !$entity->hasField(SchedulerBacklog::FIELDS['publish'])) {
      return;
    }
    $original = DeprecationHelper::backwardsCompatibleCall(\Drupal::VERSION, '11.2.0', fn () => $entity->getOriginal(), fn () => $entity->original ?? NULL);
    if (!self::isScheduled($entity) && !self::isScheduled($original ?? $entity)) {
      return;
    }
    $stamp = fn () => $this->keyValue->get(SchedulerBacklog::COLLECTION)->set('stamp', bin2hex(random_bytes(8)));
    if ($this->database->inTransaction()) {
      // Or all who save such an entity would wait for each other's commit.
      $this->database->transactionManager()->addPostTransactionCallback($stamp);
    }
    else {
      $stamp();
    }
  }

  /**
   * Whether any translation has a date.
   */
  private static function isScheduled(ContentEntityInterface $entity): bool {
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
