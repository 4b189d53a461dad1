<?php

declare(strict_types=1);

namespace Drupal\drucron\Triage;

use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;

/**
 * What came of retrying or discarding.
 */
final class TriageResult {

  public function __construct(
    private readonly Action $action,
    // The items that it was done to.
    public readonly int $done,
    // Those that were left alone, as a worker may have them.
    public readonly int $held,
    // Those that are not in the queue.
    public readonly int $missing,
    // Those that were left alone, as they were retried or replaced meanwhile.
    public readonly int $changed,
    // What the queue's backend cannot do.
    public readonly ?string $note,
  ) {}

  /**
   * Whether every item that is still there was dealt with.
   */
  public function isComplete(): bool {
    return $this->held === 0 && $this->changed === 0;
  }

  /**
   * The result in plain text.
   */
  public function summary(): string {
    $items = fn (int $count): array => ['@items' => Words::items($count)];
    return implode(' ', array_filter([
      $this->action->summary($this->done),
      $this->held > 0 ? Text::t('Left @items that a worker may have in hand; try again when the lease or delay is over.', $items($this->held)) : NULL,
      $this->changed > 0 ? Text::t('Left @items that had been retried or replaced meanwhile.', $items($this->changed)) : NULL,
      $this->missing > 0 ? Text::t('@items had already left the queue.', $items($this->missing)) : NULL,
      $this->note,
    ]));
  }

}
