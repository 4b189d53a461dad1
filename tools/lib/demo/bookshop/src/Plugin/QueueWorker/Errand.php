<?php

declare(strict_types=1);

namespace Drupal\bookshop\Plugin\QueueWorker;

use Drupal\bookshop\Plugin\Derivative\Errands;
use Drupal\Core\Queue\Attribute\QueueWorker;
use Drupal\Core\Queue\QueueWorkerBase;
use Drupal\drucron\PermanentFailureException;

/**
 * Takes its queue's time over an item, and refuses one with an odd postcode.
 */
#[QueueWorker(id: 'bookshop', cron: ['time' => 60], deriver: Errands::class)]
final class Errand extends QueueWorkerBase {

  /**
   * {@inheritdoc}
   */
  public function processItem(mixed $data): void {
    usleep($this->pluginDefinition['takes'] * random_int(700, 1300));
    if (isset($data['postcode'])) {
      throw new PermanentFailureException("The carrier does not know the postcode {$data['postcode']}.");
    }
  }

}
