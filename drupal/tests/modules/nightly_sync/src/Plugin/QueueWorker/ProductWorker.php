<?php

declare(strict_types=1);

namespace Drupal\nightly_sync\Plugin\QueueWorker;

use Drupal\Core\Queue\Attribute\QueueWorker;
use Drupal\Core\Queue\QueueWorkerBase;
use Drupal\Core\Queue\SuspendQueueException;
use Drupal\drucron\PermanentFailureException;
use Drupal\nightly_sync\Sync;
use GuzzleHttp\Exception\ClientException;

/**
 * Fetches one product.
 */
#[QueueWorker(id: 'nightly_sync', cron: ['time' => 60])]
final class ProductWorker extends QueueWorkerBase {

  /**
   * {@inheritdoc}
   */
  public function processItem($data): void {
    try {
      $response = \Drupal::httpClient()->get(Sync::API . "/$data");
    }
    catch (ClientException $e) {
      if ($e->getCode() === 404) {
        // The product has gone since it was listed. The final step deletes it.
        return;
      }
      throw match ($e->getCode()) {
        403 => new PermanentFailureException("The shop does not let us read the product $data."),
        429 => new SuspendQueueException(delay: self::seconds($e->getResponse()->getHeaderLine('Retry-After'))),
        default => $e,
      };
    }
    \Drupal::keyValue('products')->set((string) $data, ['body' => (string) $response->getBody(), 'seen' => time()]);
  }

  /**
   * Reads Retry-After, which has seconds or a date, or is missing.
   */
  private static function seconds(string $header): float {
    return is_numeric($header) ? (float) $header : max((strtotime($header) ?: time() + 60) - time(), 0);
  }

}
