<?php

declare(strict_types=1);

namespace Drupal\drucron\Triage;

use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;

/**
 * What an operator does to items.
 */
enum Action {

  case Retry;
  case RunFirst;
  case Discard;

  /**
   * Says in plain text that it was done to so many.
   */
  public function summary(int $count): string {
    $items = ['@items' => Words::items($count)];
    return match ($this) {
      self::Retry => Text::t('Retried @items.', $items),
      self::RunFirst => Text::t('Moved @items to the front of the queue.', $items),
      self::Discard => Text::t('Discarded @items.', $items),
    };
  }

  /**
   * What to say where a queue's backend cannot reach an item by its id.
   */
  public function limitOfBackend(): string {
    return $this !== self::Discard
      ? Text::t('This backend cannot release a failing item; it comes back when its lease or delay ends.')
      : Text::t('This backend can delete an item only once it is set aside, which the option max_attempts brings about.');
  }

}
