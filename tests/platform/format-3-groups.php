<?php

/**
 * @file
 * Gives the booted site keys and groups as format 3 has stored them.
 */

declare(strict_types=1);

$database = \Drupal::database();
$database->schema()->dropTable('drucron_shared_item');
$database->schema()->dropField('drucron_key', 'group_id');
$database->schema()->dropField('drucron_group', 'awaited_id');
$database->schema()->dropField('drucron_group', 'awaited_created');

$insert = fn (string $table, array $row): int => (int) $database->insert($table)->fields($row)->execute();
$then = time() - 100;
$groups = [
  901 => ['label' => 'Open'],
  902 => ['label' => 'Closed', 'closed' => $then],
  903 => ['label' => 'Finishing', 'closed' => $then, 'ended' => $then, 'done' => 7, 'failed' => 2],
];
foreach ($groups as $id => $group) {
  $insert('drucron_group', $group + ['id' => $id, 'context' => 'a:0:{}', 'created' => $then]);
}
\Drupal::queue('drucron_groups')->createItem(['group' => 902, 'announces' => FALSE]);
\Drupal::queue('drucron_groups')->createItem(['group' => 903, 'announces' => TRUE]);

foreach (['done' => [901], 'keyed' => [901], 'in both' => [901, 902], 'unwanted' => [901]] as $name => $groups) {
  $ids[$name] = $insert('queue', ['name' => 'drucron_test:a', 'data' => serialize($name), 'created' => $then]);
  foreach ($groups as $group) {
    $insert('drucron_group_item', ['group_id' => $group, 'item_id' => $ids[$name], 'created' => $then]);
  }
}
$database->delete('queue')->condition('item_id', $ids['done'])->execute();
// The key "k".
$hash = 'p' . substr(md5('drucron_test:a'), 0, 10) . '16b';
$insert('drucron_key', ['key_hash' => $hash, 'item_id' => $ids['keyed'], 'created' => $then]);
