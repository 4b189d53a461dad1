<?php

declare(strict_types=1);

namespace Drupal\bookshop\Plugin\Derivative;

use Drupal\Component\Plugin\Derivative\DeriverBase;

/**
 * The shop's queues, and how many milliseconds an item of each takes.
 */
final class Errands extends DeriverBase {

  /**
   * {@inheritdoc}
   */
  public function getDerivativeDefinitions($base_plugin_definition): array {
    return array_map(fn (array $queue): array => $queue + $base_plugin_definition, [
      'books' => ['title' => 'Import books', 'takes' => 80],
      'mails' => ['title' => 'Order confirmations', 'takes' => 200],
      'parcels' => ['title' => 'Shipping labels', 'takes' => 400],
    ]);
  }

}
