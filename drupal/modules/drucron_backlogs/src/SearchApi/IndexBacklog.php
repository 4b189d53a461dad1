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

  /**
   * Ends the repeats of an item whose own indexing changes it.
   */
  private const MOST_REPEATS = 5;

  /**
   * Finds the entity type and the id in an item's id.
   */
  private const ENTITY_ITEM = '~^entity:(\w+)/(.+):[^:]+$~D';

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
    if (!$before) {
      return;
    }
    $versions = $this->versions($before);
    // An earlier job of this process may have loaded them.
    $this->services->get('entity.memory_cache')->deleteAll();
    // Items that have been deleted leave the backlog without being indexed.
    $batch->done = $this->index->indexItems($size) ?: count(array_diff($before, $next()));
    $this->trackAgain(array_keys(array_diff_assoc($this->versions($before), $versions)));
  }

  /**
   * For those items that are entities, a number that each save changes.
   *
   * @phpstan-param array<string> $items
   * @phpstan-return array<int|string>
   */
  private function versions(array $items): array {
    $tags = preg_filter(self::ENTITY_ITEM, '$1:$2', array_combine($items, $items));
    $checksums = $this->services->get('cache_tags.invalidator.checksum');
    $checksums->reset();
    // This reads them all in one statement.
    $checksums->getCurrentChecksum(array_values($tags));
    return array_map(fn (string $tag): int|string => $checksums->getCurrentChecksum([$tag]), $tags);
  }

  /**
   * Puts back items that were saved during their batch.
   *
   * Search API takes them for indexed. That is likely here, since a batch
   * follows a save so closely.
   *
   * @phpstan-param list<string> $items
   */
  private function trackAgain(array $items): void {
    $repeats = $this->services->get('keyvalue.expirable')->get('drucron_backlogs.repeats');
    foreach ($items as $item) {
      // Loading it during the save may have put its old state in the cache.
      preg_match(self::ENTITY_ITEM, $item, $parts);
      $this->services->get('entity_type.manager')->getStorage($parts[1])->resetCache([$parts[2]]);
      $count = $repeats->get($key = md5("$this->id $item"), 0);
      if ($count < self::MOST_REPEATS) {
        $repeats->setWithExpire($key, $count + 1, 60);
        $this->index->getTrackerInstance()->trackItemsUpdated([$item]);
      }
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
