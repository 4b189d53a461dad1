<?php

declare(strict_types=1);

namespace Drupal\drucron_load\Plugin\QueueWorker;

use Drupal\Core\Database\Database;
use Drupal\Core\Queue\Attribute\QueueWorker;
use Drupal\Core\Queue\QueueWorkerBase;
use Drupal\drucron_load\Journal;
use Drupal\drucron_load\Plugin\Derivative\LoadQueues;

/**
 * Does what its payload says.
 *
 * A number is microseconds to sleep, "insert" is one INSERT, and a pair is a
 * name and microseconds for the journal. Anything else is nothing to do.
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
    elseif (is_array($data)) {
      Journal::work((string) $data[0], $data[1]);
    }
  }

}
