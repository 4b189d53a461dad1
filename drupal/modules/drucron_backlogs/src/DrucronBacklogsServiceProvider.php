<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs;

use Drupal\Core\DependencyInjection\ContainerBuilder;
use Drupal\Core\DependencyInjection\ServiceProviderBase;
use Drupal\drucron_backlogs\AdvancedQueue\AdvancedQueues;
use Drupal\drucron_backlogs\Purge\PurgeBacklog;
use Drupal\drucron_backlogs\Scheduler\Manager;
use Drupal\drucron_backlogs\Scheduler\SchedulerBacklog;
use Drupal\drucron_backlogs\SearchApi\BatchHelper;
use Drupal\drucron_backlogs\SearchApi\DirectIndexing;
use Drupal\drucron_backlogs\SearchApi\Indexers;
use Drupal\drucron_backlogs\SearchApi\Indexes;
use Drupal\drucron_backlogs\Simplenews\SimplenewsBacklog;
use Drupal\drucron_backlogs\Simplenews\Spool;
use Drupal\scheduler\SchedulerManager;
use Drupal\search_api\Utility\IndexingBatchHelper;
use Drupal\search_api\Utility\PostRequestIndexing;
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
    if (!$this->extend($container, 'scheduler.manager', SchedulerManager::class, Manager::class, 'lock', WaitingLock::class)) {
      unset($adapters['scheduler']);
    }
    if (isset($adapters['search_api'])) {
      $container->register(Indexers::class, Indexers::class)->addArgument(new Reference('keyvalue.expirable'))->addArgument(new Reference('lock'));
      $this->extend($container, 'search_api.indexing_batch_helper', IndexingBatchHelper::class, BatchHelper::class, 'indexers', Indexers::class);
      $this->extend($container, 'search_api.post_request_indexing', PostRequestIndexing::class, DirectIndexing::class, 'indexers', Indexers::class);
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
    if (!$this->extend($container, 'simplenews.spool_storage', SpoolStorage::class, Spool::class, 'sharing', HookSharing::class)) {
      return FALSE;
    }
    $waiting = fn (mixed $argument): mixed => $argument instanceof Reference && (string) $argument === 'lock' ? new Reference(WaitingLock::class) : $argument;
    foreach (array_map($container->findDefinition(...), ['simplenews.spool_storage', 'simplenews.mailer']) as $service) {
      $service->setArguments(array_map($waiting, $service->getArguments()));
    }
    return TRUE;
  }

  /**
   * Gives a service a subclass with one more property, if it is the usual one.
   */
  private function extend(ContainerBuilder $container, string $id, string $usual, string $subclass, string $property, string $service): bool {
    $definition = $container->has($id) ? $container->findDefinition($id) : NULL;
    if ($definition?->getClass() !== $usual) {
      return FALSE;
    }
    $definition->setClass($subclass)->setProperty($property, new Reference($service));
    return TRUE;
  }

}
