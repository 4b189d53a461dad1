<?php

declare(strict_types=1);

namespace Drupal\drucron_test\Plugin\Derivative;

use Drupal\Component\Plugin\Derivative\DeriverBase;
use Drupal\drucron_test\Stage;

/**
 * Derives the queues that the test has asked for.
 */
final class ScriptedQueues extends DeriverBase {

  /**
   * {@inheritdoc}
   */
  public function getDerivativeDefinitions($base_plugin_definition): array {
    return array_map(fn (array $definition): array => $definition + $base_plugin_definition, Stage::current()->queues());
  }

}
