<?php

declare(strict_types=1);

namespace Drupal\drucron;

use Drupal\Core\Cron as CoreCron;
use Drupal\Core\DependencyInjection\ContainerBuilder;
use Drupal\Core\DependencyInjection\ServiceProviderBase;
use Drupal\Core\Queue\QueueDatabaseFactory as CoreQueueFactory;
use Drupal\drucron\DependencyInjection\ServiceJobsPass;
use Drupal\drucron\DependencyInjection\WiringPass;
use Drupal\drucron\Queue\QueueDatabaseFactory;

/**
 * Takes over the cron service and the database queue while they are core's.
 */
final class DrucronServiceProvider extends ServiceProviderBase {

  /**
   * {@inheritdoc}
   */
  public function register(ContainerBuilder $container): void {
    $container->addCompilerPass(new WiringPass());
    $container->addCompilerPass(new ServiceJobsPass());
  }

  /**
   * {@inheritdoc}
   */
  public function alter(ContainerBuilder $container): void {
    if ($container->hasDefinition('cron') && $container->getDefinition('cron')->getClass() === CoreCron::class) {
      $container->getDefinition('cron')->setClass(Cron::class)->setLazy(FALSE);
    }
    $queues = $container->hasDefinition('queue.database') ? $container->getDefinition('queue.database') : NULL;
    if ($queues?->getClass() === CoreQueueFactory::class) {
      $queues->setClass(QueueDatabaseFactory::class);
    }
  }

}
