<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\SearchApi;

use Drupal\drucron\Backlog\BacklogSetInterface;
use Drupal\drucron_backlogs\HookOverrides;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * The indexes of Search API that can be written to.
 */
final class Indexes implements BacklogSetInterface {

  public function __construct(private readonly ContainerInterface $services) {}

  /**
   * {@inheritdoc}
   *
   * @phpstan-return array<string, \Drupal\drucron_backlogs\SearchApi\IndexBacklog>
   */
  public function backlogs(): array {
    $backlogs = [];
    foreach ($this->services->get('entity_type.manager')->getStorage('search_api_index')->loadMultiple() as $id => $index) {
      if ($index->status() && !$index->isReadOnly()) {
        $backlogs[$id] = new IndexBacklog($this->services, $index);
      }
    }
    return $backlogs;
  }

  /**
   * Runs the hook for its tasks, and for the indexes that no job works.
   */
  public function runHook(\Closure $hook): void {
    $overrides = [];
    foreach ($this->backlogs() as $id => $backlog) {
      if ($backlog->belongsToJob()) {
        $overrides["search_api.index.$id"] = ['options' => ['cron_limit' => 0]];
      }
    }
    $this->services->get(HookOverrides::class)->during($hook, $overrides);
  }

}
