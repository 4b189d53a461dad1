<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\SearchApi;

use Drupal\search_api\IndexInterface;
use Drupal\search_api\Utility\IndexingBatchHelper;

/**
 * Indexing by hand, for which the backlog makes way.
 */
final class BatchHelper extends IndexingBatchHelper {

  /**
   * Tells the backlog.
   */
  public Indexers $indexers;

  /**
   * {@inheritdoc}
   */
  public function createBatch(IndexInterface $index, ?int $batch_size = NULL, int $limit = -1, int $time_limit = -1): void {
    parent::createBatch($index, $batch_size, $limit, $time_limit);
    $this->indexers->beginByHand((string) $index->id());
  }

  /**
   * {@inheritdoc}
   *
   * @phpstan-ignore missingType.generics (As its parent has it.)
   */
  public function process(IndexInterface $index, int $batch_size, int $limit, int $time_limit, array|\ArrayAccess &$context): void {
    $this->indexers->beginByHand((string) $index->id());
    parent::process($index, $batch_size, $limit, $time_limit, $context);
    if (($context['finished'] ?? 1) >= 1) {
      $this->indexers->end((string) $index->id());
    }
  }

  /**
   * {@inheritdoc}
   */
  public function finish(bool $success, array $results, array $operations): void {
    // The backlog has done the last items since they were counted.
    if ($success && empty($results['indexed']) && empty($results['not indexed'])) {
      $this->messenger->addStatus($this->t('No item was left to index.'));
      return;
    }
    parent::finish($success, $results, $operations);
  }

}
