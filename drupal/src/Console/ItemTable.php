<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drupal\drucron\Status\Words;
use Drupal\drucron\Triage\Item;

/**
 * Items on a terminal, without their payloads.
 */
final class ItemTable {

  /**
   * Prints items in the format that was asked for, or says that there are none.
   *
   * @phpstan-param list<\Drupal\drucron\Triage\Item> $items
   */
  public static function print(Output $output, array $items, string $none): void {
    match (TRUE) {
      $output->isJson() => $output->json($items),
      !$items => $output->line($none),
      default => $output->table(['Queue', 'Item', 'State', 'Attempts', 'Failed', 'Next try', 'Error'], array_map(fn (Item $item): array => [
        $item->queue,
        $item->link === NULL ? $item->id : "$item->id ($item->link)",
        $item->state->value,
        $item->attempts,
        $item->failed === NULL ? '-' : Words::relative($item->failed, time()),
        $item->nextTry(time()),
        Words::brief($item->error),
      ], $items)),
    };
  }

}
