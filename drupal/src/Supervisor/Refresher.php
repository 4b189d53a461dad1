<?php

declare(strict_types=1);

namespace Drupal\drucron\Supervisor;

use Composer\Autoload\ClassLoader;
use Drupal\Core\Asset\AssetQueryString;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Makes one long process look like a row of requests.
 */
final class Refresher {

  /**
   * Changes to what these stand for are beyond a refresh.
   */
  private const STRUCTURE_TAGS = [
    'config:core.extension',
    'config:configurable_language_list',
    'entity_bundles',
    'entity_field_info',
    'entity_types',
  ];

  public function __construct(private readonly ContainerInterface $container) {}

  /**
   * Moves the request time on, and forgets data that others may have changed.
   *
   * Makes no query, as it is called for every batch of items.
   */
  public function forgetData(): void {
    $times = ['REQUEST_TIME' => time(), 'REQUEST_TIME_FLOAT' => microtime(TRUE)];
    $_SERVER = $times + $_SERVER;
    $this->container->get('request_stack')->getCurrentRequest()?->server->add($times);

    $this->container->get('cache_tags.invalidator')->resetChecksums();
    $bins = array_keys((array) $this->container->getParameter('cache_bins') + (array) $this->container->getParameter('memory_cache_bins'));
    foreach ($this->inUse([...$bins, 'entity.memory_cache', 'config.factory', 'state']) as $service) {
      if (method_exists($service, 'reset')) {
        $service->reset();
      }
    }
  }

  /**
   * Begins a task.
   */
  public function begin(): void {
    $this->forgetData();
    drupal_static_reset();
    clearstatcache();
    // Drops what they hold in memory, such as access results, and no more.
    foreach ($this->inUse(['entity_type.manager', 'plugin.manager.queue_worker']) as $manager) {
      $manager->useCaches(FALSE);
      $manager->useCaches(TRUE);
    }
  }

  /**
   * Does what modules have put off until the end of the request.
   */
  public function end(): void {
    foreach ($this->inUse($this->container->getParameter('kernel.destructable_services')) as $service) {
      $service->destruct();
    }
    $callbacks = &drupal_register_shutdown_function();
    foreach ($callbacks as $index => ['callback' => $callback, 'arguments' => $arguments]) {
      is_callable($callback, TRUE, $name);
      // Core's clean up after a crash, and are registered only once.
      if (!preg_match('/^\\\\?Drupal\\\\Core\\\\(Lock|Database)\\\\/', $name)) {
        $callbacks[$index] = ['callback' => 'time', 'arguments' => []];
        $callback(...$arguments);
      }
    }
    $callbacks = array_values(array_filter($callbacks, fn (array $entry): bool => $entry['callback'] !== 'time'));
    $this->container->get('lock')->releaseAll();
  }

  /**
   * Text that changes with a deployment, a cache rebuild or a new module.
   *
   * @param string $root
   *   Drupal's root, which may be behind a link to the current release.
   */
  public function generation(string $root): string {
    clearstatcache(TRUE);
    $files = [
      $this->container->getParameter('site.path') . '/settings.php',
      dirname((string) (new \ReflectionClass(ClassLoader::class))->getFileName()) . '/installed.php',
    ];
    return implode(' ', [
      realpath($root),
      ...array_map(fn (string $file): string => @filemtime($file) . '/' . @filesize($file), $files),
      $this->container->get('keyvalue')->get('state')->get(AssetQueryString::STATE_KEY),
      $this->container->get('cache_tags.invalidator.checksum')->getCurrentChecksum(self::STRUCTURE_TAGS),
    ]);
  }

  /**
   * Those of some services that have been built.
   *
   * @phpstan-param array<string> $ids
   *
   * @phpstan-return array<mixed>
   */
  private function inUse(array $ids): array {
    return array_map($this->container->get(...), array_filter($ids, $this->container->initialized(...)));
  }

}
