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
 * A number is microseconds to sleep, "insert" is one INSERT, "node" saves a
 * node, a URL is fetched, and a pair is a name and microseconds for the
 * journal. Anything else is nothing to do.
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
    elseif ($data === 'insert') {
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
      Journal::work((string) $data[0], $data[1]);
    }
  }

}
