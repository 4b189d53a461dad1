<?php

declare(strict_types=1);

namespace Drupal\drucron_migrate_test;

use Drupal\migrate\MigrateExecutable;

/**
 * The source table, and imports from it without Drush.
 */
final class Rows {

  /**
   * Makes so many rows, of which three share each time, and none is imported.
   */
  public static function reset(int $count): void {
    $database = \Drupal::database();
    foreach (['drucron_test_rows', 'migrate_map_plain', 'migrate_map_marked'] as $table) {
      $database->schema()->dropTable($table);
    }
    foreach (['migrate_status', 'migrate:high_water', 'drucron_commands.migrations'] as $collection) {
      \Drupal::keyValue($collection)->deleteAll();
    }
    $database->schema()->createTable('drucron_test_rows', ['fields' => array_fill_keys(['id', 'changed'], ['type' => 'int'])]);
    $insert = $database->insert('drucron_test_rows')->fields(['id', 'changed']);
    foreach (range(1, $count) as $id) {
      $insert->values([$id, 100 + intdiv($id, 3)]);
    }
    $insert->execute();
  }

  /**
   * Imports a migration, as Drush does with or without --update.
   */
  public static function import(string $id, bool $update = FALSE, ?int $unreadableRow = NULL): void {
    $migration = \Drupal::service('plugin.manager.migration')->createInstance($id, ['source' => ['unreadable_row' => $unreadableRow]]);
    if ($update) {
      $migration->getIdMap()->prepareUpdate();
    }
    (new MigrateExecutable($migration))->import();
  }

}
