<?php

declare(strict_types=1);

namespace Drupal\drucron_story_test;

use Drupal\drucron\Backlog\Backlog;
use Drupal\drucron\Backlog\Batch;

/**
 * An outbox, declared as the manual says.
 */
final class OutboxBacklog extends Backlog {

  public function __construct(private readonly Outbox $outbox) {}

  /**
   * {@inheritdoc}
   */
  public function count(): int {
    return count($this->outbox->waiting());
  }

  /**
   * {@inheritdoc}
   */
  public function work(Batch $batch): void {
    $offered = array_slice($this->outbox->waiting(), 0, Outbox::BATCH + count($batch->waiting()));
    foreach ($this->outbox->isBulk ? [$offered] : array_chunk($offered, 1) as $call) {
      $rows = $batch->takeTogether($call, Outbox::BATCH);
      $refused = $rows ? $this->outbox->send($rows) : [];
      array_map(fn (string $row) => $batch->fail($row, 'Refused.'), $refused);
      $batch->done += count($rows) - count($refused);
    }
  }

  /**
   * {@inheritdoc}
   */
  public function failuresBeforeRest(): int {
    return $this->outbox->isBulk ? 2 : parent::failuresBeforeRest();
  }

}
