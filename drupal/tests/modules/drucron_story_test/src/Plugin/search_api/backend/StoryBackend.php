<?php

declare(strict_types=1);

namespace Drupal\drucron_story_test\Plugin\search_api\backend;

use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\drucron_story_test\Service;
use Drupal\search_api\Attribute\SearchApiBackend;
use Drupal\search_api\Backend\BackendPluginBase;
use Drupal\search_api\IndexInterface;
use Drupal\search_api\Item\ItemInterface;
use Drupal\search_api\Query\QueryInterface;
use Drupal\search_api\SearchApiException;

/**
 * A search server that only takes items in, through the story's service.
 */
#[SearchApiBackend(id: 'story', label: new TranslatableMarkup('Story'))]
final class StoryBackend extends BackendPluginBase {

  /**
   * {@inheritdoc}
   */
  public function indexItems(IndexInterface $index, array $items): array {
    $titles = array_map(fn (ItemInterface $item) => $item->getOriginalObject()->getValue()->label(), $items);
    $accepted = Service::call('search_api', array_values($titles)) ?? throw new SearchApiException('Refused.');
    return array_keys(array_intersect($titles, $accepted));
  }

  /**
   * {@inheritdoc}
   */
  public function deleteItems(IndexInterface $index, array $item_ids): void {}

  /**
   * {@inheritdoc}
   */
  public function deleteAllIndexItems(IndexInterface $index, $datasource_id = NULL): void {}

  /**
   * {@inheritdoc}
   */
  public function search(QueryInterface $query): void {}

}
