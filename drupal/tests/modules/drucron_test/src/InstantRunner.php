<?php

declare(strict_types=1);

namespace Drupal\drucron_test;

use Drupal\Core\Queue\QueueFactory;

/**
 * Stands in for the instant queue runner of Drupal 11.5, on earlier releases.
 */
final class InstantRunner {

  public function __construct(protected QueueFactory $queueFactory) {}

}
