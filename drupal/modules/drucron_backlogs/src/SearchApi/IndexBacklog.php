<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\SearchApi;

use Drupal\drucron\Backlog\Batch;
use Drupal\drucron_backlogs\ModuleBacklog;
use Drupal\search_api\IndexInterface;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * The items that one index of Search API has yet to take in.
 */
final class IndexBacklog extends ModuleBacklog {

  /**
   * The size of a batch where the index names none.
   */
  private const BATCH = 50;

  public function __construct(ContainerInterface $services, private readonly IndexInterface $index) {
    parent::__construct($services, "backlog:search_api:{$index->id()}", 'search_api');
  }

  /**
   * {@inheritdoc}
   */
  public function count(): int {
    return $this->index->hasValidTracker() ? (int) $this->index->getTrackerInstance()->getRemainingItemsCount() : 0;
  }

  /**
   * {@inheritdoc}
   */
  public function defaults(): array {
    return ['enabled' => $this->cronLimit() !== 0, 'budget' => max($this->setting('cron_worker_runtime'), 1)];
  }

  /**
   * {@inheritdoc}
   */
  protected function workBatch(Batch $batch, bool $isFirst): void {
    $size = min($batch->limit, $this->cronLimit() > 0 ? $this->cronLimit() : self::BATCH);
    $next = fn (): array => $this->index->hasValidTracker() ? $this->index->getTrackerInstance()->getRemainingItems($size) : [];
    $before = $next();
    if ($before) {
      // Items that have been deleted leave the backlog without being indexed.
      $batch->done = $this->index->indexItems($size) ?: count(array_diff($before, $next()));
    }
  }

  /**
   * How many items cron indexes at once: 0 for none, and -1 for all.
   */
  private function cronLimit(): int {
    return (int) $this->index->getOption('cron_limit', $this->setting('default_cron_limit'));
  }

  /**
   * One of Search API's settings.
   */
  private function setting(string $name): int {
    return (int) $this->services->get('config.factory')->get('search_api.settings')->get($name);
  }

}
