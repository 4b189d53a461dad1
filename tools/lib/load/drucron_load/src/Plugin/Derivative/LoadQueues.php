<?php

declare(strict_types=1);

namespace Drupal\drucron_load\Plugin\Derivative;

use Drupal\Component\Plugin\Derivative\DeriverBase;

/**
 * Derives load:q0, load:q1 and so on, with the cron times that are in state.
 */
final class LoadQueues extends DeriverBase {

  /**
   * {@inheritdoc}
   */
  public function getDerivativeDefinitions($base_plugin_definition): array {
    // phpcs:ignore DrupalPractice.Objects.GlobalDrupal
    foreach (\Drupal::state()->get('drucron_load.cron_times', [3600]) as $number => $time) {
      $this->derivatives["q$number"] = ['cron' => ['time' => $time]] + $base_plugin_definition;
    }
    return $this->derivatives;
  }

}
