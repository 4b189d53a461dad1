<?php

declare(strict_types=1);

namespace Drupal\drucron_test;

use Drupal\Core\Url;
use Drupal\drucron\Backlog\Backlog;
use Drupal\drucron\Backlog\Batch;
use Drupal\drucron\Backlog\NamedItemsInterface;

/**
 * The backlog "c" of the stage, which names its items.
 *
 * They go five at a time into one call, which throws after the cue "refuse ID"
 * or "down" until the cue "mended".
 */
final class NamingBacklog extends Backlog implements NamedItemsInterface {

  private const BATCH = 5;

  public function __construct(private readonly Stage $stage) {}

  /**
   * {@inheritdoc}
   */
  public function count(): int {
    return count($this->parts());
  }

  /**
   * {@inheritdoc}
   */
  public function failuresBeforeRest(): int {
    return 2;
  }

  /**
   * {@inheritdoc}
   */
  public function work(Batch $batch): void {
    $parts = $this->parts();
    $ids = $batch->takeTogether(array_slice(array_keys($parts), 0, self::BATCH + count($batch->waiting())), self::BATCH);
    foreach ($ids as $id) {
      if (($this->stage->isCued('down') || $this->stage->isCued("refuse $id")) && !$this->stage->isCued('mended')) {
        $this->stage->record('start', 'refused', implode(' ', $ids));
        throw new \RuntimeException('The service has refused.');
      }
      (new Script($this->stage, 'backlog:test:c', $id))->play($parts[$id]);
    }
    foreach ($ids as $id) {
      $batch->done += (int) unlink($parts[$id]['file']);
    }
  }

  /**
   * {@inheritdoc}
   */
  public function findItems(array $ids): array {
    return array_fill_keys(array_intersect($ids, array_keys($this->parts())), Url::fromUri('base:/outbox'));
  }

  /**
   * {@inheritdoc}
   */
  public function retryItems(array $ids): void {}

  /**
   * Each item's part and file by its id, the oldest first.
   */
  private function parts(): array {
    $read = fn (string $file) => ['file' => $file] + (unserialize((string) @file_get_contents($file), ['allowed_classes' => FALSE]) ?: []);
    return array_column(array_filter(array_map($read, glob("{$this->stage->directory}/backlog-c-*")), fn (array $part) => isset($part['id'])), NULL, 'id');
  }

}
