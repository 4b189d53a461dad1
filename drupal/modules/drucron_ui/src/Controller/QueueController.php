<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Controller;

use Drupal\Core\Controller\ControllerBase;
use Drupal\Core\Pager\PagerManagerInterface;
use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Queue\TableItems;
use Drupal\drucron\Status\Diagnosis;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\QueueSizes;
use Drupal\drucron\Status\QueueStatus;
use Drupal\drucron\Status\StatusReader;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Drupal\drucron\Triage\Item;
use Drupal\drucron\Triage\ItemInspector;
use Drupal\drucron_ui\Actions;
use Drupal\drucron_ui\Cells;
use Drupal\drucron_ui\Charts;
use Drupal\drucron_ui\Form\ItemsForm;
use Drupal\drucron_ui\Names;
use Drupal\drucron_ui\PayloadText;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpKernel\Exception\NotFoundHttpException;

/**
 * A queue's page.
 */
final class QueueController extends ControllerBase {

  private const ITEMS_PER_PAGE = 50;

  public function __construct(
    private readonly StatusReader $reader,
    private readonly Diagnosis $diagnosis,
    private readonly QueueSizes $sizes,
    private readonly ItemInspector $inspector,
    private readonly ItemAccess $access,
    private readonly Charts $charts,
    private readonly PagerManagerInterface $pagers,
    private readonly Names $names,
    private readonly Actions $actions,
  ) {}

  /**
   * The names of the figures of Words::queue().
   *
   * @phpstan-return array<string, \Drupal\Core\StringTranslation\TranslatableMarkup>
   */
  public static function labels(): array {
    return [
      'ready' => new TranslatableMarkup('Ready'),
      'leased' => new TranslatableMarkup('Leased'),
      'delayed' => new TranslatableMarkup('Delayed'),
      'aside' => new TranslatableMarkup('Set aside'),
      'oldest' => new TranslatableMarkup('Oldest'),
      'rate' => new TranslatableMarkup('Rate'),
      'drain' => new TranslatableMarkup('Drained in'),
      'store' => new TranslatableMarkup('Store'),
    ];
  }

  /**
   * Builds the page.
   *
   * @phpstan-return array<string, mixed>
   */
  public function page(string $queue, Request $request): array {
    $status = $this->reader->read();
    $current = $status->queues[Job::QUEUE_PREFIX . Cells::fromPath($queue)] ?? throw new NotFoundHttpException();
    $samples = $this->sizes->samples(0, $current->id);

    return ['#title' => $this->t('Queue @name', ['@name' => Text::visible($current->name)])] + Cells::page([
      'findings' => $this->actions->findings($status, array_filter($this->diagnosis->all($status), fn (Finding $finding): bool => $finding->job === $current->id)),
      'facts' => Cells::facts([
        ...array_map(NULL, array_values(self::labels()), array_values(Words::queue($current))),
        ...(isset($status->jobs[$current->id]) ? [
          [$this->t('History and settings'), $this->names->link($current->id, Cells::jobUrl($current->id))],
        ] : []),
      ]),
      'actions' => $this->actions->bar($status, $current->id, $current->error === NULL),
      'backlog' => $this->charts->backlog(array_replace($samples[$current->id] ?? $samples[''], [$status->now => (int) $current->ready]), TRUE),
      'items' => $current->error === NULL ? $this->items($current, $request->query->get('show') === 'failed', $status->now) : [],
    ]);
  }

  /**
   * A page of the items: a form for those who may change them, else a table.
   *
   * @phpstan-return array<string, mixed>
   */
  private function items(QueueStatus $queue, bool $onlyFailed, int $now): array {
    $table = $this->access->of($queue->name);
    $table = $table instanceof TableItems ? $table : NULL;
    $failed = $onlyFailed || $table === NULL ? $this->inspector->failedIds($queue->name) : NULL;
    $total = $failed === NULL ? $queue->ready + $queue->leased + $queue->delayed + $queue->aside : count($failed);
    $offset = $this->pagers->createPager($total, self::ITEMS_PER_PAGE)->getCurrentPage() * self::ITEMS_PER_PAGE;
    $ids = $failed !== NULL || $total === 0 ? array_slice($failed ?? [], $offset, self::ITEMS_PER_PAGE) : array_map(strval(...), $table->select('item_id')->orderBy('created')->orderBy('item_id')->range($offset, self::ITEMS_PER_PAGE)->execute()->fetchCol());
    $items = iterator_to_array($this->inspector->inspect($queue->name, $ids), FALSE);

    $mayChange = $this->actions->mayChange();
    $payloads = $mayChange ? $table?->payloads(array_column($items, 'id'), PayloadText::LINE_BYTES + 1) : NULL;
    $header = [
      'title' => $this->t('Item'),
      'state' => $this->t('State'),
      'created' => Cells::optional($this->t('Created')),
      'next' => Cells::optional($this->t('Next try')),
      'attempts' => Cells::optional($this->t('Failures'), 'number'),
      'error' => $this->t('Error'),
    ] + ($payloads === NULL ? [] : ['payload' => Cells::optional($this->t('Payload'))]);
    $rows = [];
    foreach ($items as $item) {
      $payload = Cells::cell('text', Cells::tag('pre', PayloadText::line($payloads[$item->id] ?? '')));
      $rows[$item->id] = array_intersect_key($this->row($item, $now) + ['payload' => $payload], $header);
    }
    $list = [
      '#header' => $header,
      '#empty' => $this->t('There are no such items.'),
    ];

    return [
      'heading' => Cells::heading($failed === NULL ? $this->t('Items') : $this->t('Failing and set-aside items')),
      'switch' => $table === NULL ? Cells::tag('p', $this->t('This backend can list no other items.')) : [
        '#type' => 'link',
        '#title' => $onlyFailed ? $this->t('Show all items') : $this->t('Show only failing and set-aside items'),
        '#url' => Cells::queueUrl($queue->name)->setOption('query', $onlyFailed ? [] : ['show' => 'failed']),
      ],
      // Not on the table, whose attributes core gives to every checkbox.
      'list' => [
        '#type' => 'container',
        '#attributes' => ['id' => 'drucron-items'],
        'table' => $mayChange
          ? $this->formBuilder()->getForm(ItemsForm::class, $queue->name, ['#options' => $rows] + $list)
          : ['#type' => 'table', '#rows' => array_values($rows)] + $list,
      ],
      'pager' => ['#type' => 'pager'],
    ];
  }

  /**
   * An item's cells.
   *
   * @phpstan-return array<string, mixed>
   */
  private function row(Item $item, int $now): array {
    return [
      // The label of the row's checkbox is made from "#title".
      'title' => Cells::cell('short', Cells::link((string) $this->t('Item @id', ['@id' => $item->id]), Cells::queueUrl($item->queue, 'item')->setRouteParameter('item', Cells::toPath($item->id)))),
      'state' => Cells::cell('short', Cells::badge($item->state->value)),
      'created' => Cells::cell('short', $item->created === NULL ? '?' : Words::relative($item->created, $now)),
      'next' => Cells::cell('short', $item->nextTry($now)),
      'attempts' => Cells::cell('number', number_format($item->attempts)),
      'error' => $item->error === NULL ? Cells::cell('short', '-') : Cells::cell('text', Cells::tag('pre', Words::brief($item->error))),
    ];
  }

}
