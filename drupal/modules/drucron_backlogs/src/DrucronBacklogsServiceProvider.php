<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs;

use Drupal\Core\DependencyInjection\ContainerBuilder;
use Drupal\Core\DependencyInjection\ServiceProviderBase;
use Drupal\drucron_backlogs\AdvancedQueue\AdvancedQueues;
use Drupal\drucron_backlogs\Purge\PurgeBacklog;
use Drupal\drucron_backlogs\Scheduler\SchedulerBacklog;
use Drupal\drucron_backlogs\SearchApi\Indexes;
use Drupal\drucron_backlogs\Simplenews\SimplenewsBacklog;
use Drupal\drucron_backlogs\Simplenews\Spool;
use Drupal\drucron_backlogs\Simplenews\WaitingLock;
use Drupal\simplenews\Spool\SpoolStorage;
use Symfony\Component\DependencyInjection\Reference;

/**
 * Adds the adapter of each module that is installed.
 */
final class DrucronBacklogsServiceProvider extends ServiceProviderBase {

  /**
   * Each adapter, and the module whose hook works its backlog, by module.
   */
  private const ADAPTERS = [
    // Each may add to the backlogs of those that follow it.
    'advancedqueue' => [AdvancedQueues::class, 'advancedqueue'],
    'scheduler' => [SchedulerBacklog::class, 'scheduler'],
    'simplenews' => [SimplenewsBacklog::class, 'simplenews'],
    'search_api' => [Indexes::class, 'search_api'],
    'purge' => [PurgeBacklog::class, 'purge_processor_cron'],
  ];

  /**
   * {@inheritdoc}
   */
  public function alter(ContainerBuilder $container): void {
    $adapters = array_intersect_key(self::ADAPTERS, (array) $container->getParameter('container.modules'));
    if (isset($adapters['simplenews']) && !$this->adaptSimplenews($container)) {
      unset($adapters['simplenews']);
    }
    foreach ($adapters as $module => [$class, $hook]) {
      $container->register($class, $class)
        ->addArgument(new Reference('service_container'))
        ->addTag('drucron.backlog', ['id' => $module, 'hook' => $hook]);
    }
  }

  /**
   * Makes Simplenews fit for several senders, unless its spool is another's.
   */
  private function adaptSimplenews(ContainerBuilder $container): bool {
    $spool = $container->findDefinition('simplenews.spool_storage');
    if ($spool->getClass() !== SpoolStorage::class) {
      return FALSE;
    }
    $container->register(WaitingLock::class, WaitingLock::class)->addArgument(new Reference('lock'));
    $waiting = fn (mixed $argument): mixed => $argument instanceof Reference && (string) $argument === 'lock' ? new Reference(WaitingLock::class) : $argument;
    foreach ([$spool->setClass(Spool::class), $container->findDefinition('simplenews.mailer')] as $service) {
      $service->setArguments(array_map($waiting, $service->getArguments()));
    }
    return TRUE;
  }

}
