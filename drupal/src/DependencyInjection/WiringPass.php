<?php

declare(strict_types=1);

namespace Drupal\drucron\DependencyInjection;

use Drupal\Core\Lock\DatabaseLockBackend;
use Drupal\drucron\Availability;
use Drupal\drucron\Cron;
use Drupal\drucron\Process\Dispatcher;
use Drupal\drucron\Queue\InstantQueues;
use Drupal\drucron\Run\DueJobs;
use Symfony\Component\DependencyInjection\Argument\ServiceClosureArgument;
use Symfony\Component\DependencyInjection\Compiler\CompilerPassInterface;
use Symfony\Component\DependencyInjection\ContainerBuilder;
use Symfony\Component\DependencyInjection\Reference;

/**
 * Adapts drucron to the container, once every module has had its say.
 */
final class WiringPass implements CompilerPassInterface {

  private const LOCK_BEHIND_PROXY = 'drupal.proxy_original_service.lock';

  /**
   * {@inheritdoc}
   */
  public function process(ContainerBuilder $container): void {
    $container->setParameter('drucron.compiled_for', Availability::WIRING_VERSION);
    // At run time the service is a lazy proxy, which does not tell.
    $container->setParameter('drucron.lock_is_semaphore', $this->isSemaphore($container));
    foreach ($container->getDefinitions() as $id => $definition) {
      if (($definition->getClass() ?? $id) === 'Drupal\Core\Queue\InstantQueueRunner') {
        $definition->setArgument(0, new Reference(InstantQueues::class));
      }
    }
    $this->wireCron($container);
  }

  /**
   * Gives the cron service its runner, or notes which other module has it.
   */
  private function wireCron(ContainerBuilder $container): void {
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

  /**
   * Whether a row in the semaphore table excludes users of the lock service.
   */
  private function isSemaphore(ContainerBuilder $container): bool {
    if (!$container->hasDefinition('lock')) {
      return FALSE;
    }
    foreach ($container->getDefinitions() as $definition) {
      if (($definition->getDecoratedService()[0] ?? NULL) === 'lock') {
        return FALSE;
      }
    }
    $lock = $container->findDefinition($container->has(self::LOCK_BEHIND_PROXY) ? self::LOCK_BEHIND_PROXY : 'lock');
    $database = $lock->getArguments()[0] ?? new Reference('database');
    return $lock->getClass() === DatabaseLockBackend::class
      && $lock->getFactory() === NULL
      && $database instanceof Reference
      && (string) $database === 'database';
  }

}
