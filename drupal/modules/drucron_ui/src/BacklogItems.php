<?php

declare(strict_types=1);

namespace Drupal\drucron_ui;

use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\Core\Url;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Drupal\drucron\Triage\Item;
use Drupal\drucron\Triage\ItemInspector;

/**
 * Shows the items of a backlog that have failed.
 */
final class BacklogItems {

  private const MOST = 50;

  public function __construct(private readonly ItemInspector $inspector, private readonly Actions $actions) {}

  /**
   * A table of them, and the button that retries them; or nothing.
   *
   * @phpstan-return array<string, mixed>
   */
  public function build(string $job, int $now): array {
    $ids = $this->inspector->failedIds($job);
    $items = iterator_to_array($this->inspector->inspect($job, array_slice($ids, 0, self::MOST)), FALSE);
    $counts = ['@most' => self::MOST, '@count' => count($ids)];
    return !$items ? [] : [
      'heading' => Cells::heading(count($ids) > self::MOST
        ? new TranslatableMarkup('The first @most of @count failing items', $counts)
        : new TranslatableMarkup('Failing items')),
      'table' => [
        '#type' => 'table',
        '#attributes' => ['id' => 'drucron-items'],
        '#header' => [
          new TranslatableMarkup('Item'),
          Cells::optional(new TranslatableMarkup('Next try')),
          Cells::optional(new TranslatableMarkup('Failures'), 'number'),
          new TranslatableMarkup('Error'),
        ],
        '#rows' => array_map(fn (Item $item): array => [
          Cells::cell('short', $item->link === NULL ? Text::visible($item->id) : Cells::link($item->id, Url::fromUri($item->link))),
          Cells::cell('short', $item->nextTry($now)),
          Cells::cell('number', number_format($item->attempts)),
          Cells::cell('text', Cells::tag('pre', Words::brief($item->error))),
        ], $items),
      ],
      'retry' => $this->actions->retryAll($job),
    ];
  }

}
