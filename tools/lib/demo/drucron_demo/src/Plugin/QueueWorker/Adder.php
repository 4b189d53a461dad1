<?php

declare(strict_types=1);

namespace Drupal\drucron_demo\Plugin\QueueWorker;

use Drupal\Core\Queue\Attribute\QueueWorker;
use Drupal\Core\Queue\QueueWorkerBase;
use Drupal\Core\StringTranslation\TranslatableMarkup;

/**
 * Counts and adds up the numbers in its queue, after a wait if asked to.
 */
#[QueueWorker(id: 'drucron_demo', title: new TranslatableMarkup('Adder'), cron: ['time' => 60])]
final class Adder extends QueueWorkerBase {

  /**
   * The number of items seen.
   */
  public static int $count = 0;

  /**
   * The sum of the items seen.
   */
  public static int $sum = 0;

  /**
   * Called after each item.
   */
  public static ?\Closure $progress = NULL;

  /**
   * {@inheritdoc}
   */
  public function processItem(mixed $data): void {
    // As for a call to a remote service.
    if ($wait = (int) getenv('DRUCRON_DEMO_WAIT')) {
      usleep($wait);
    }
    self::$count++;
    self::$sum += $data;
    self::$progress?->__invoke(self::$count);
  }

}
