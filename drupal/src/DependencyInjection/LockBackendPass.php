<?php

declare(strict_types=1);

namespace Drupal\drucron\DependencyInjection;

use Drupal\Core\Lock\DatabaseLockBackend;
use Symfony\Component\DependencyInjection\Compiler\CompilerPassInterface;
use Symfony\Component\DependencyInjection\ContainerBuilder;
use Symfony\Component\DependencyInjection\Reference;

/**
 * Sees whether the lock service is core's, on the site's semaphore table.
 *
 * At run time the service is a lazy proxy, which does not tell.
 */
final class LockBackendPass implements CompilerPassInterface {

  private const BEHIND_PROXY = 'drupal.proxy_original_service.lock';

  /**
   * {@inheritdoc}
   */
  public function process(ContainerBuilder $container): void {
    $container->setParameter('drucron.lock_is_semaphore', $this->isSemaphore($container));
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
    $lock = $container->findDefinition($container->has(self::BEHIND_PROXY) ? self::BEHIND_PROXY : 'lock');
    $database = $lock->getArguments()[0] ?? new Reference('database');
    return $lock->getClass() === DatabaseLockBackend::class
      && $lock->getFactory() === NULL
      && $database instanceof Reference
      && (string) $database === 'database';
  }

}
