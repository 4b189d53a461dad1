<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\SearchApi;

use Drupal\Core\Url;
use Drupal\drucron\Backlog\Batch;
use Drupal\drucron_backlogs\ModuleBacklog;
use Drupal\search_api\IndexInterface;
use Drupal\search_api\Tracker\TrackerPluginBase;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * The items that one index of Search API has yet to take in.
 */
final class IndexBacklog extends ModuleBacklog {

  public const PREFIX = 'backlog:search_api:';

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
    parent::__construct($services, self::PREFIX . $index->id(), 'search_api');
  }

  /**
   * {@inheritdoc}
   */
  public function label(): string {
    return "Search API: {$this->index->label()}";
  }

  /**
   * {@inheritdoc}
   */
  public function url(): Url {
    return $this->index->toUrl();
  }

  /**
   * {@inheritdoc}
   */
  public function countDone(): ?int {
    return $this->index->hasValidTracker() ? (int) $this->index->getTrackerInstance()->getIndexedItemsCount() : NULL;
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
   * A cron run stops at the first call that fails.
   */
  public function failuresBeforeRest(): int {
    return 2;
  }

  /**
   * {@inheritdoc}
   */
  public function findItems(array $ids): array {
    $sql = 'SELECT [item_id] FROM {search_api_item} WHERE [index_id] = :index AND [item_id] IN (:ids[]) AND [status] = :status';
    $values = [':index' => $this->index->id(), ':ids[]' => $ids, ':status' => TrackerPluginBase::STATUS_NOT_INDEXED];
    $ids = $this->index->hasValidTracker() && $this->index->getTrackerInstance() instanceof TrackerPluginBase
      ? $this->services->get('database')->query($sql, $values)->fetchCol()
      : array_intersect($ids, $this->remaining(-1));
    return array_map($this->link(...), array_combine($ids, $ids));
  }

  /**
   * {@inheritdoc}
   */
  protected function workBatch(Batch $batch, bool $isFirst): void {
    if ($this->remaining(1) && !$this->services->get(Indexers::class)->unlessBusy($this->index, fn () => $this->indexNext($batch))) {
      $batch->isBusy = TRUE;
    }
  }

  /**
   * Indexes the next items that the batch may have, in one call to the server.
   */
  private function indexNext(Batch $batch): void {
    $size = $this->cronLimit() > 0 ? $this->cronLimit() : self::BATCH;
    $next = $this->remaining($size + count($batch->waiting()));
    /** @var array<string> $free */
    $free = $this->index->getOption('index_directly') ? $this->services->get(Indexers::class)->unreserved((string) $this->index->id(), $next) : $next;
    $ids = $batch->takeTogether($free, $size);
    if (!$ids) {
      $batch->isBusy = count($free) < count($next);
      return;
    }
    $versions = $this->versions($ids);
    // An earlier job of this process may have loaded them.
    $this->services->get('entity.memory_cache')->deleteAll();
    $missed = array_diff($ids, $this->index->indexSpecificItems($this->index->loadItemsMultiple($ids)));
    // Items that have been deleted leave the backlog without being indexed.
    $failed = $missed ? array_keys($this->findItems(array_values($missed))) : [];
    array_map(fn (string $id) => $batch->fail($id, "It could not be loaded, or the search server did not take it. Search API's log says why"), $failed);
    $batch->done = count($ids) - count($failed);
    $this->trackAgain(array_keys(array_diff_assoc($this->versions($ids), $versions)));
  }

  /**
   * The ids of the next items, or with -1 of all.
   *
   * @phpstan-return list<string>
   */
  private function remaining(int $count): array {
    return $this->index->hasValidTracker() ? $this->index->getTrackerInstance()->getRemainingItems($count) : [];
  }

  /**
   * The page of an item that is an entity. It is not loaded, as that may fail.
   */
  private function link(string $id): ?Url {
    $type = preg_match(self::ENTITY_ITEM, $id, $parts) ? $this->services->get('entity_type.manager')->getDefinition($parts[1], FALSE) : NULL;
    $path = str_replace("{{$type?->id()}}", rawurlencode($parts[2] ?? ''), (string) $type?->getLinkTemplate('canonical'));
    return $path === '' || str_contains($path, '{') ? NULL : Url::fromUri("base:$path");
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
