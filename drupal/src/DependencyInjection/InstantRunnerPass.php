<?php

declare(strict_types=1);

namespace Drupal\drucron\DependencyInjection;

use Drupal\drucron\Queue\InstantQueues;
use Symfony\Component\DependencyInjection\Compiler\CompilerPassInterface;
use Symfony\Component\DependencyInjection\ContainerBuilder;
use Symfony\Component\DependencyInjection\Reference;

/**
 * Keeps core's instant queue runner, where there is one, to the job options.
 */
final class InstantRunnerPass implements CompilerPassInterface {

  /**
   * {@inheritdoc}
   */
  public function process(ContainerBuilder $container): void {
    foreach ($container->getDefinitions() as $id => $definition) {
      if (($definition->getClass() ?? $id) === 'Drupal\Core\Queue\InstantQueueRunner') {
        $definition->setArgument(0, new Reference(InstantQueues::class));
      }
    }
  }

}
