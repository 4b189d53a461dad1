<?php

declare(strict_types=1);

namespace Drupal\drucron\DependencyInjection;

use Drupal\drucron\Backlog\Backlogs;
use Drupal\drucron\Job\Job;
use Symfony\Component\DependencyInjection\Compiler\CompilerPassInterface;
use Symfony\Component\DependencyInjection\ContainerBuilder;
use Symfony\Component\DependencyInjection\Exception\InvalidArgumentException;

/**
 * Collects what modules declare with "drucron.job" and "drucron.backlog" tags.
 */
final class ServiceJobsPass implements CompilerPassInterface {

  /**
   * {@inheritdoc}
   */
  public function process(ContainerBuilder $container): void {
    $container->setParameter('drucron.service_jobs', $this->collect($container, 'drucron.job', 300));
    // This leaves room for the names of a set's backlogs.
    $container->autowire(Backlogs::class, Backlogs::class)->setPublic(TRUE)->setArgument('$declared', $this->collect($container, 'drucron.backlog', 128));
  }

  /**
   * What the tags of one name say, by id.
   *
   * @phpstan-return array<string, array<string, string>>
   */
  private function collect(ContainerBuilder $container, string $name, int $longest): array {
    $jobs = [];
    foreach ($container->findTaggedServiceIds($name) as $service => $tags) {
      $definition = $container->getDefinition($service)->setPublic(TRUE);
      foreach ($tags as $tag) {
        $method = (string) ($tag['method'] ?? '__invoke');
        $id = (string) ($tag['id'] ?? (isset($tag['method']) ? "$service:$method" : $service));
        if (isset($jobs[$id]) || Job::hasItems($id) || strlen($id) > $longest || !preg_match('/^[!-$&-~]+$/D', $id)) {
          throw new InvalidArgumentException("The drucron job \"$id\" of the service \"$service\" needs an id of its own: up to $longest ASCII characters without spaces or %, and not starting with \"queue:\" or \"backlog:\".");
        }
        $jobs[$id] = [
          'service' => $service,
          'method' => $method,
          'provider' => explode('\\', ltrim($definition->getClass() ?? $service, '\\'))[1] ?? '',
          // Encoded, or the container would read "@daily" as a service.
          'schedule' => bin2hex((string) ($tag['schedule'] ?? '')),
          'hook' => (string) ($tag['hook'] ?? ''),
        ];
      }
    }
    return $jobs;
  }

}
