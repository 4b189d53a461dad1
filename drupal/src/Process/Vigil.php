<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drucron\Connection;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Job\Pauses;

/**
 * What a supervisor does in a site's database without Drupal's connection.
 */
final class Vigil {

  /**
   * Text that changes with whatever calls for a new survey.
   *
   * @throws \Drucron\DatabaseException
   */
  public static function revision(Connection $database): string {
    $marks = fn (array $values): string => implode(', ', array_fill(0, count($values), '?'));
    return serialize($database->select("SELECT
      (SELECT SUM(CRC32(value)) FROM {key_value} WHERE collection = 'state' AND name IN ({$marks(Release::STATE)})),
      (SELECT SUM(CRC32(name) + CRC32(value)) FROM {key_value} WHERE collection = ?),
      (SELECT SUM(CRC32(value)) FROM {key_value} WHERE collection LIKE 'drucron%' AND name = 'stamp'),
      (SELECT SUM(CRC32(data)) FROM {config} WHERE collection = '' AND name IN ({$marks(Release::CONFIG)}))",
      [...Release::STATE, Pauses::COLLECTION, ...Release::CONFIG]));
  }

  /**
   * Renews the note that a survey has left of its supervisor.
   *
   * @throws \Drucron\DatabaseException
   */
  public static function showLife(Connection $database): void {
    $database->execute("UPDATE {key_value} SET value = ? WHERE collection = 'state' AND name = ?", [
      serialize(microtime(TRUE)),
      ManualRuns::SUPERVISOR_KEYS[1],
    ]);
  }

}
