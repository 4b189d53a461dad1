<?php

declare(strict_types=1);

namespace Drupal\drucron_migrate_test\Plugin\migrate\destination;

use Drupal\drucron_test\Script;
use Drupal\migrate\Attribute\MigrateDestination;
use Drupal\migrate\Plugin\migrate\destination\DestinationBase;
use Drupal\migrate\Row;

/**
 * Plays the script "row-ID" for each row, which so gets into the journal.
 */
#[MigrateDestination('drucron_test_stage')]
final class StageDestination extends DestinationBase {

  /**
   * {@inheritdoc}
   */
  public function import(Row $row, array $old_destination_id_values = []): array {
    Script::playHook('row-' . $row->getDestinationProperty('id'));
    return [$row->getDestinationProperty('id')];
  }

  /**
   * {@inheritdoc}
   */
  public function getIds(): array {
    return ['id' => ['type' => 'integer']];
  }

  /**
   * {@inheritdoc}
   */
  public function fields(): array {
    return ['id' => 'Id'];
  }

}
