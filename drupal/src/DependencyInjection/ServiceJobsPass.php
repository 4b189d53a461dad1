<?php

declare(strict_types=1);

namespace Drupal\drucron\DependencyInjection;

use Symfony\Component\DependencyInjection\Compiler\CompilerPassInterface;
use Symfony\Component\DependencyInjection\ContainerBuilder;
use Symfony\Component\DependencyInjection\Exception\InvalidArgumentException;

/**
 * Collects the jobs that modules declare with the service tag "drucron.job".
 */
final class ServiceJobsPass implements CompilerPassInterface {

  /**
   * {@inheritdoc}
   */
  public function process(ContainerBuilder $container): void {
    $jobs = [];
    foreach ($container->findTaggedServiceIds('drucron.job') as $service => $tags) {
      $definition = $container->getDefinition($service)->setPublic(TRUE);
      foreach ($tags as $tag) {
        $method = (string) ($tag['method'] ?? '__invoke');
        $id = (string) ($tag['id'] ?? (isset($tag['method']) ? "$service:$method" : $service));
        if (isset($jobs[$id]) || str_starts_with($id, 'queue:') || !preg_match('/^[!-$&-~]{1,300}$/D', $id)) {
          throw new InvalidArgumentException("The drucron job \"$id\" of the service \"$service\" needs an id of its own: up to 300 ASCII characters without spaces or %, and not starting with \"queue:\".");
        }
        $jobs[$id] = [
          'service' => $service,
          'method' => $method,
          'provider' => explode('\\', ltrim($definition->getClass() ?? $service, '\\'))[1] ?? '',
          // Encoded, or the container would read "@daily" as a service.
          'schedule' => bin2hex((string) ($tag['schedule'] ?? '')),
        ];
      }
    }
    $container->setParameter('drucron.service_jobs', $jobs);
  }

}
