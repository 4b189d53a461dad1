<?php

declare(strict_types=1);

namespace Drupal\bookshop;

use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\drucron\Backlog\Backlog;
use Drupal\drucron\Backlog\Batch;
use Symfony\Component\DependencyInjection\Attribute\Autowire;

/**
 * A search index that takes in fifty books at a time.
 */
final class SearchIndex extends Backlog {

  private const BOOKS = 9600;

  public function __construct(#[Autowire(service: 'keyvalue')] private readonly KeyValueFactoryInterface $keyValue) {}

  /**
   * Has all books indexed anew.
   */
  public function restart(): void {
    $this->keyValue->get('bookshop')->set('unindexed', self::BOOKS);
  }

  /**
   * {@inheritdoc}
   */
  public function count(): int {
    return $this->keyValue->get('bookshop')->get('unindexed', 0);
  }

  /**
   * {@inheritdoc}
   */
  public function countDone(): int {
    return self::BOOKS - $this->count();
  }

  /**
   * {@inheritdoc}
   */
  public function label(): string {
    return 'Search index: Books';
  }

  /**
   * {@inheritdoc}
   */
  public function work(Batch $batch): void {
    $batch->done = min($this->count(), 50);
    usleep($batch->done * 8000);
    $this->keyValue->get('bookshop')->set('unindexed', max($this->count() - $batch->done, 0));
  }

}
