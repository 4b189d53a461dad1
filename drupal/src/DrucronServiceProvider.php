<?php

declare(strict_types=1);

namespace Drupal\drucron;

use Drupal\Core\Cron as CoreCron;
use Drupal\Core\DependencyInjection\ContainerBuilder;
use Drupal\Core\DependencyInjection\ServiceProviderBase;
use Drupal\Core\Queue\QueueDatabaseFactory as CoreQueueFactory;
use Drupal\Core\Queue\QueueFactory;
use Drupal\drucron\DependencyInjection\ServiceJobsPass;
use Drupal\drucron\DependencyInjection\WiringPass;
use Drupal\drucron\Queue\QueueDatabaseFactory;
use Drupal\drucron\Queue\WatchedQueueFactory;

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
    $classes = [
      'queue' => [QueueFactory::class, WatchedQueueFactory::class],
      'queue.database' => [CoreQueueFactory::class, QueueDatabaseFactory::class],
    ];
    foreach ($classes as $id => [$core, $own]) {
      if ($container->hasDefinition($id) && $container->getDefinition($id)->getClass() === $core) {
        $container->getDefinition($id)->setClass($own);
      }
    }
  }

}
