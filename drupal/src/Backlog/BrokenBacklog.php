<?php

declare(strict_types=1);

namespace Drupal\drucron\Backlog;

/**
 * Stands for a backlog that could not be built.
 */
final class BrokenBacklog extends Backlog {

  public function __construct(private readonly \Throwable $error) {}

  /**
   * {@inheritdoc}
   */
  public function count(): int {
    throw $this->error;
  }

  /**
   * {@inheritdoc}
   */
  public function work(Batch $batch): void {
    throw $this->error;
  }

}
