<?php

declare(strict_types=1);

namespace Drupal\drucron_commands;

use Drupal\Core\DependencyInjection\ContainerBuilder;
use Drupal\Core\DependencyInjection\ServiceProviderBase;
use Drupal\drucron_commands\Migrate\Migrations;
use Drupal\drucron_commands\Migrate\MigrationWatch;

/**
 * Adds the care of migrations on a site that has Migrate.
 */
final class DrucronCommandsServiceProvider extends ServiceProviderBase {

  /**
   * {@inheritdoc}
   */
  public function register(ContainerBuilder $container): void {
    if (array_key_exists('migrate', (array) $container->getParameter('container.modules'))) {
      $container->autowire(Migrations::class)->setPublic(TRUE)->addTag('event_subscriber');
      $container->autowire(MigrationWatch::class)->setPublic(TRUE)->addTag('event_subscriber');
    }
  }

}
