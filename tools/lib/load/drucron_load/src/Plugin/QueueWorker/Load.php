<?php

declare(strict_types=1);

namespace Drupal\drucron_load\Plugin\QueueWorker;

use Drupal\Core\Database\Database;
use Drupal\Core\Queue\Attribute\QueueWorker;
use Drupal\Core\Queue\QueueWorkerBase;
use Drupal\drucron_load\Journal;
use Drupal\drucron_load\Plugin\Derivative\LoadQueues;
use Drupal\node\Entity\Node;

/**
 * Does what its payload says.
 *
 * A number is microseconds to sleep, what starts with "insert" is one INSERT,
 * "node" saves a node, a URL is fetched, and a pair is a name and microseconds
 * for the journal. Anything else is nothing to do.
 */
#[QueueWorker(id: 'load', deriver: LoadQueues::class)]
final class Load extends QueueWorkerBase {

  /**
   * {@inheritdoc}
   */
  public function processItem($data): void {
    if (is_int($data)) {
      usleep($data);
    }
    elseif (is_string($data) && str_starts_with($data, 'insert')) {
      Database::getConnection()->query('INSERT INTO {load_sink} (value) VALUES (1)');
    }
    elseif ($data === 'node') {
      // phpcs:ignore DrupalPractice.Objects.GlobalClass
      Node::create(['type' => 'page', 'title' => 'Imported'])->save();
    }
    elseif (is_string($data) && str_starts_with($data, 'http://127.0.0.1:')) {
      file_get_contents($data);
    }
    elseif (is_array($data)) {
      if (getenv('DRUCRON_LOAD_ROWS')) {
        Database::getConnection()->query('INSERT INTO {load_sink} (value) VALUES (:item)', [':item' => $data[0]]);
      }
      self::workLocked((string) $data[0], $data[1]);
    }
  }

  /**
   * A slow item takes a lock, and like many a worker skips its work without.
   */
  private static function workLocked(string $name, int $microseconds): void {
    // phpcs:ignore DrupalPractice.Objects.GlobalDrupal
    $lock = $microseconds >= Journal::LOCKED_FROM && getenv('DRUCRON_LOAD_LOCKS') ? \Drupal::lock() : NULL;
    if ($lock?->acquire("load:$name", 3600) !== FALSE) {
      Journal::work($name, $microseconds);
      $lock?->release("load:$name");
    }
  }

}
