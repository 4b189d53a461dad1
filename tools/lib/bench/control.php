<?php

/**
 * @file
 * The control: a plain PHP loop with drucron's claim, commit and scan rules.
 *
 * It has no lock, no hooks and no failure handling, and trusts that no other
 * consumer is there.
 */

declare(strict_types=1);

$pdo = \Drupal::database()->getClientConnection();
$worker = \Drupal::service('plugin.manager.queue_worker')->createInstance('load:q0');
$size = 1;
$cursor = '';
while (TRUE) {
  $rows = $pdo->query("SELECT item_id, created, data FROM queue FORCE INDEX (name_created) WHERE name = 'load:q0' AND expire = 0 $cursor ORDER BY created, item_id LIMIT $size")->fetchAll(\PDO::FETCH_NUM);
  if (!$rows && $cursor === '') {
    break;
  }
  if (!$rows) {
    $cursor = '';
    continue;
  }
  [$id, $created] = end($rows);
  $cursor = "AND (created > $created OR (created = $created AND item_id > $id))";
  $pdo->exec('UPDATE queue FORCE INDEX (PRIMARY) SET expire = ' . (time() + 3600) . ' WHERE expire = 0 AND item_id IN (' . implode(',', array_column($rows, 0)) . ')');

  $claimed = $committed = hrtime(TRUE);
  $finished = [];
  foreach ($rows as $n => [0 => $id, 2 => $data]) {
    $worker->processItem(unserialize($data, ['allowed_classes' => FALSE]));
    $finished[] = $id;
    if (hrtime(TRUE) - $committed >= 1e6 || $n === count($rows) - 1) {
      $pdo->exec('DELETE FROM queue WHERE item_id IN (' . implode(',', $finished) . ')');
      $finished = [];
      $committed = hrtime(TRUE);
    }
  }
  $size = (int) max(1, min(990, 2 * $size, 150e6 * count($rows) / (hrtime(TRUE) - $claimed)));
}
