<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drupal\Component\Plugin\Discovery\DiscoveryTrait;
use Drupal\Core\Queue\QueueWorkerManagerInterface;

/**
 * Shows core's loop only some of the queue workers.
 */
final class SomeWorkers implements QueueWorkerManagerInterface {

  use DiscoveryTrait;

  /**
   * Constructs the manager.
   *
   * @phpstan-param list<string> $names
   */
  public function __construct(private readonly QueueWorkerManagerInterface $all, private readonly array $names) {}

  /**
   * {@inheritdoc}
   */
  public function getDefinitions(): array {
    return array_intersect_key($this->all->getDefinitions(), array_flip($this->names));
  }

  /**
   * {@inheritdoc}
   *
   * @phpstan-param array<mixed> $configuration
   */
  public function createInstance($plugin_id, array $configuration = []): object {
    return $this->all->createInstance($plugin_id, $configuration);
  }

  /**
   * {@inheritdoc}
   *
   * @phpstan-param array<mixed> $options
   */
  public function getInstance(array $options): object|false {
    return $this->all->getInstance($options);
  }

}
