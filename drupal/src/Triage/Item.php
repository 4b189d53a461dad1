<?php

declare(strict_types=1);

namespace Drupal\drucron\Triage;

use Drupal\drucron\Queue\StoredItem;
use Drupal\drucron\Status\ItemState;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;

/**
 * A queue item as an operator sees it, without its payload.
 */
final class Item {

  /**
   * Constructs an item. Times are Unix seconds.
   */
  public function __construct(
    public readonly string $queue,
    public readonly string $id,
    public readonly ItemState $state,
    // Whether a worker may have it in hand, so that it must be left alone.
    public readonly bool $held,
    // NULL on another backend.
    public readonly ?int $created,
    // When its lease or delay ends, or 0; NULL on another backend.
    public readonly ?int $expire,
    // Failures, deaths included.
    public readonly int $attempts,
    // Processes that it has ended.
    public readonly int $deaths,
    public readonly ?int $failed,
    public readonly ?string $error,
    // How its backend has it; NULL where that cannot be asked.
    private readonly ?StoredItem $stored = NULL,
    // Whether it has left its backend for its failure record.
    private readonly bool $kept = FALSE,
    // The address of what a backlog's item stands for.
    public readonly ?string $link = NULL,
  ) {}

  /**
   * How its backend has it; NULL where that cannot be asked.
   */
  public function stored(): ?StoredItem {
    return $this->stored;
  }

  /**
   * Whether it has left its backend for its failure record.
   */
  public function isKept(): bool {
    return $this->kept;
  }

  /**
   * When it is delivered next.
   */
  public function nextTry(int $now): string {
    return match (TRUE) {
      $this->state === ItemState::Aside => Text::t('on retry'),
      $this->state === ItemState::Leased => Text::t('running'),
      $this->state === ItemState::ForCli => Text::t('on the command line'),
      $this->expire === NULL => '?',
      default => $this->expire > $now ? Words::relative($this->expire, $now) : Text::t('next run'),
    };
  }

  /**
   * What an operator's choice of this item rests on, to check again later.
   */
  public function choice(): string {
    return $this->gravity() . $this->stored?->fingerprint;
  }

  /**
   * Whether it is the item that was chosen, and no healthier than it was.
   */
  public function fits(string $choice): bool {
    return substr($choice, 1) === (string) $this->stored?->fingerprint && $this->gravity() >= (int) $choice[0];
  }

  /**
   * How badly off it is: 2 if set aside, 1 if it has failed, and else 0.
   */
  private function gravity(): int {
    return $this->state === ItemState::Aside ? 2 : (int) ($this->failed !== NULL);
  }

}
