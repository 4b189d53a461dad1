<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs;

use Drupal\Core\Cache\CacheableMetadata;
use Drupal\Core\Config\ConfigFactoryOverrideInterface;
use Drupal\Core\Config\StorageInterface;

/**
 * Shows a hook configuration by which it has no backlog to work.
 */
final class HookOverrides implements ConfigFactoryOverrideInterface {

  /**
   * The overrides in force, by the configuration's name.
   *
   * @var array<string, array<string, mixed>>
   */
  private array $overrides = [];

  /**
   * Calls a hook with some configuration overridden.
   *
   * @phpstan-param array<string, array<string, mixed>> $overrides
   */
  public function during(\Closure $hook, array $overrides): void {
    $this->overrides = $overrides;
    try {
      $hook();
    }
    finally {
      $this->overrides = [];
    }
  }

  /**
   * {@inheritdoc}
   */
  public function loadOverrides($names): array {
    return array_intersect_key($this->overrides, array_flip($names));
  }

  /**
   * {@inheritdoc}
   */
  public function getCacheSuffix(): string {
    return 'drucron_backlogs' . implode(',', array_keys($this->overrides));
  }

  /**
   * {@inheritdoc}
   */
  public function createConfigObject($name, $collection = StorageInterface::DEFAULT_COLLECTION) {
    return NULL;
  }

  /**
   * {@inheritdoc}
   */
  public function getCacheableMetadata($name): CacheableMetadata {
    return new CacheableMetadata();
  }

}
