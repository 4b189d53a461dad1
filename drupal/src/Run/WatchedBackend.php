<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drucron\Item;
use Drucron\QueueBackend;

/**
 * A portable store that tells which item is in hand, as no table does.
 */
final class WatchedBackend implements QueueBackend {

  /**
   * Constructs the backend.
   *
   * @param \Drucron\QueueBackend $backend
   *   The real one.
   * @param \Closure(string|null): void $holding
   *   Gets an item's id after it is claimed, and NULL before it is let go.
   */
  public function __construct(
    private readonly QueueBackend $backend,
    private readonly \Closure $holding,
  ) {}

  /**
   * {@inheritdoc}
   */
  public function claim(int $lease): ?Item {
    $item = $this->backend->claim($lease);
    ($this->holding)($item === NULL ? NULL : (string) $item->id);
    return $item;
  }

  /**
   * {@inheritdoc}
   */
  public function delete(Item $item): void {
    ($this->holding)(NULL);
    $this->backend->delete($item);
  }

  /**
   * {@inheritdoc}
   */
  public function release(Item $item): void {
    ($this->holding)(NULL);
    $this->backend->release($item);
  }

  /**
   * {@inheritdoc}
   */
  public function delay(Item $item, int $delay): void {
    ($this->holding)(NULL);
    $this->backend->delay($item, $delay);
  }

  /**
   * {@inheritdoc}
   */
  public function setAside(Item $item): void {
    ($this->holding)(NULL);
    $this->backend->setAside($item);
  }

}
