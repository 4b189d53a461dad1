<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Controller;

use Drupal\Core\Controller\ControllerBase;
use Drupal\Core\Pager\PagerManagerInterface;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Queue\TableItems;
use Drupal\drucron\Status\Diagnosis;
use Drupal\drucron\Status\JobNames;
use Drupal\drucron\Status\QueueStatus;
use Drupal\drucron\Status\StatusReader;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Drupal\drucron\Triage\Item;
use Drupal\drucron\Triage\ItemInspector;
use Drupal\drucron\Triage\ItemSearch;
use Drupal\drucron\Triage\PayloadText;
use Drupal\drucron_ui\Actions;
use Drupal\drucron_ui\Cells;
use Drupal\drucron_ui\Form\ItemsForm;
use Drupal\drucron_ui\Progress;
use Drupal\drucron_ui\ScheduleFields;
use Drupal\drucron_ui\WorkTables;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpKernel\Exception\NotFoundHttpException;

/**
 * A queue's page.
 */
final class QueueController extends ControllerBase {

  private const ITEMS_PER_PAGE = 50;
  private const MOST_FOUND = 500;

  public function __construct(
    private readonly StatusReader $reader,
    private readonly Diagnosis $diagnosis,
    private readonly WorkTables $work,
    private readonly ItemInspector $inspector,
    private readonly ItemSearch $search,
    private readonly ItemAccess $access,
    private readonly PagerManagerInterface $pagers,
    private readonly JobNames $names,
    private readonly Actions $actions,
    private readonly Progress $progress,
    private readonly ScheduleFields $schedules,
  ) {}

  /**
   * Builds the page.
   *
   * @phpstan-return array<string, mixed>
   */
  public function page(string $queue, Request $request): array {
    $status = $this->reader->read();
    $current = $status->queues[Job::QUEUE_PREFIX . Cells::fromPath($queue)] ?? throw new NotFoundHttpException();

    return ['#title' => $this->t('Queue @name', ['@name' => Text::visible($current->name)])] + Cells::page([
      'progress' => isset($status->jobs[$current->id])
        ? $this->progress->build($status, $current->id)
        : Cells::tag('p', $this->t('This queue has no worker, so cron does not run its items. Its module may have been uninstalled, or other code may work it.')),
      'findings' => $this->actions->findingsOf($status, $this->diagnosis->all($status), $current->id),
      'facts' => Cells::facts([
        ...$this->work->facts($current),
        ...(isset($status->jobs[$current->id]) ? [
          [$this->t('Schedule'), $this->schedules->describe($status->jobs[$current->id])],
          [$this->t('Next run'), (new Words($status))->job($status->jobs[$current->id])['next']],
          [
            $this->t('History and settings'),
            Cells::named($this->names->of($current->id), $current->id, Cells::jobUrl($current->id)),
          ],
        ] : []),
      ]),
      'counted' => Cells::part('counted', Cells::tag('div', (string) (new Words($status))->counted([$current]), 'drucron-quiet')),
      'actions' => $this->actions->bar($status, $current->id, $current->error === NULL),
      'backlog' => Cells::part('backlog', $this->work->chart($current, $status->now)),
      'items' => Cells::part('items', $current->error === NULL ? $this->items($current, $request, $status->now) : []),
    ]);
  }

  /**
   * A page of the items: a form for those who may change them, else a table.
   *
   * @phpstan-return array<string, mixed>
   */
  private function items(QueueStatus $queue, Request $request, int $now): array {
    $mayChange = $this->actions->mayChange();
    $onlyFailed = $request->query->get('show') === 'failed';
    // Whoever can search payloads can read them.
    $text = $mayChange ? Cells::typed($request, 'find') : '';
    $backend = $this->access->of($queue->name);
    $table = $backend instanceof TableItems ? $backend : NULL;
    $listed = match (TRUE) {
      $text !== '' => $this->search->find($queue->name, $text, self::MOST_FOUND),
      $onlyFailed, $table === NULL => $this->inspector->failedIds($queue->name),
      default => NULL,
    };
    $total = $listed === NULL ? $queue->ready + $queue->leased + $queue->delayed + $queue->aside : count($listed);
    $offset = $this->pagers->createPager($total, self::ITEMS_PER_PAGE)->getCurrentPage() * self::ITEMS_PER_PAGE;
    $ids = $listed !== NULL || $total === 0 ? array_slice($listed ?? [], $offset, self::ITEMS_PER_PAGE) : array_map(strval(...), $table->select('item_id')->orderBy('created')->orderBy('item_id')->range($offset, self::ITEMS_PER_PAGE)->execute()->fetchCol());
    $items = iterator_to_array($this->inspector->inspect($queue->name, $ids), FALSE);

    $payloads = $mayChange ? $backend?->payloads(array_column($items, 'id'), PayloadText::LINE_BYTES + 1) : NULL;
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
      // While the page follows, a tick must stay with its item.
      $rows[$item->id] += $mayChange ? ['#attributes' => ['data-key' => $item->id]] : [];
    }
    $list = [
      '#header' => $header,
      '#empty' => $this->t('There are no such items.'),
    ];

    return [
      'heading' => Cells::heading(match (TRUE) {
        $text === '' => $listed === NULL ? $this->t('Items') : $this->t('Failing and set-aside items'),
        $total === self::MOST_FOUND => $this->t('The first @count items that were found', ['@count' => $total]),
        default => $this->formatPlural($total, '1 item found', '@count items found'),
      }),
      'find' => $mayChange ? Cells::search('find', $text, $this->t('Text, an id, or a key with its value, such as nid: 42'), $this->t('Find'), 'drucron-find') : [],
      'switch' => $table === NULL && $text === '' ? Cells::tag('p', $this->t('This backend can list no other items.')) : [
        '#type' => 'link',
        '#title' => $listed === NULL ? $this->t('Show only failing and set-aside items') : $this->t('Show all items'),
        '#url' => Cells::queueUrl($queue->name)->setOption('query', $listed === NULL ? ['show' => 'failed'] : []),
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
      'title' => Cells::cell('short', Cells::link((string) $this->t('Item @id', ['@id' => $item->id]), Cells::itemUrl($item->queue, $item->id))),
      'state' => Cells::cell('short', Cells::badge($item->state->value)),
      'created' => Cells::cell('short', $item->created === NULL ? '?' : Words::relative($item->created, $now)),
      'next' => Cells::cell('short', $item->nextTry($now)),
      'attempts' => Cells::cell('number', number_format($item->attempts)),
      'error' => $item->error === NULL ? Cells::cell('short', '-') : Cells::cell('text', Cells::tag('pre', Words::brief($item->error))),
    ];
  }

}
