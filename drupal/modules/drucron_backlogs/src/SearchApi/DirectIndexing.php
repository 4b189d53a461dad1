<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\SearchApi;

use Drupal\search_api\Utility\PostRequestIndexing;

/**
 * Indexing at the end of a request, whose items the backlog leaves alone.
 */
final class DirectIndexing extends PostRequestIndexing {

  /**
   * Tells the backlog.
   */
  public Indexers $indexers;

  /**
   * {@inheritdoc}
   */
  public function registerIndexingOperation($index_id, array $item_ids): void {
    $this->indexers->reserve((string) $index_id, $item_ids);
    parent::registerIndexingOperation($index_id, $item_ids);
  }

  /**
   * {@inheritdoc}
   */
  public function destruct(): void {
    $operations = $this->operations;
    try {
      parent::destruct();
    }
    finally {
      foreach ($operations as $index => $items) {
        $this->indexers->end((string) $index, $items);
      }
    }
  }

}
