<?php

declare(strict_types=1);

namespace Drupal\drucron\DependencyInjection;

use Drupal\drucron\Availability;
use Drupal\drucron\Cron;
use Drupal\drucron\Process\Dispatcher;
use Drupal\drucron\Run\DueJobs;
use Symfony\Component\DependencyInjection\Argument\ServiceClosureArgument;
use Symfony\Component\DependencyInjection\Compiler\CompilerPassInterface;
use Symfony\Component\DependencyInjection\ContainerBuilder;
use Symfony\Component\DependencyInjection\Reference;

/**
 * Sees who has the cron service once every module has had its say.
 */
final class CronOwnerPass implements CompilerPassInterface {

  /**
   * {@inheritdoc}
   */
  public function process(ContainerBuilder $container): void {
    $container->setParameter('drucron.compiled_for', Availability::WIRING_VERSION);
    $cron = $container->findDefinition('cron');
    if ($cron->getClass() !== Cron::class) {
      $container->setParameter('drucron.cron_owner', str_replace('\\ProxyClass\\', '\\', (string) $cron->getClass()));
      return;
    }
    // A closure, as Automated Cron may build the cron service on any request.
    $cron->addMethodCall('setRunner', [
      new Reference(Availability::class),
      new ServiceClosureArgument(new Reference(Dispatcher::class)),
      new ServiceClosureArgument(new Reference(DueJobs::class)),
    ]);
  }

}
