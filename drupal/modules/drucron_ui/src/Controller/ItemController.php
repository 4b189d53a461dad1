<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Controller;

use Drupal\Core\Controller\ControllerBase;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Status\FailedItems;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Text;
use Drupal\drucron\Triage\Item;
use Drupal\drucron\Triage\ItemInspector;
use Drupal\drucron\Triage\PayloadText;
use Drupal\drucron\Triage\QueueFinder;
use Drupal\drucron_ui\Actions;
use Drupal\drucron_ui\Cells;
use Drupal\drucron_ui\Charts;
use Drupal\drucron_ui\Form\ItemsForm;
use Symfony\Component\HttpKernel\Exception\NotFoundHttpException;

/**
 * An item's page, with its whole error and its payload.
 */
final class ItemController extends ControllerBase {

  public function __construct(
    private readonly QueueFinder $finder,
    private readonly ItemInspector $inspector,
    private readonly ItemAccess $access,
    private readonly FailedItems $failedItems,
    private readonly Charts $charts,
    private readonly Actions $actions,
  ) {}

  /**
   * Builds the page.
   *
   * @phpstan-return array<string, mixed>
   */
  public function page(string $queue, string $item): array {
    $name = Cells::fromPath($queue);
    if (!in_array($name, $this->finder->names(), TRUE)) {
      throw new NotFoundHttpException();
    }
    $found = $this->inspector->inspect($name, [Cells::fromPath($item)])->current();
    return ['#title' => $this->t('Item @id', ['@id' => Text::visible(Cells::fromPath($item))])] + Cells::page($found === NULL ? [
      'gone' => Cells::tag('p', $this->t('This item is no longer in the queue.')),
      'queue' => Cells::queueLink($name),
    ] : [
      'facts' => Cells::facts([
        [$this->t('Queue'), Cells::queueLink($name)],
        [$this->t('State'), Cells::badge($found->state->value)],
        [$this->t('Created'), $found->created === NULL ? '?' : $this->charts->when($found->created)],
        [$this->t('Next try'), $found->nextTry(time())],
        [$this->t('Failures'), number_format($found->attempts)],
        [$this->t('Last failed'), $found->failed === NULL ? '-' : $this->charts->when($found->failed)],
      ]),
      'actions' => $this->actions->mayChange() ? $this->formBuilder()->getForm(ItemsForm::class, $name, $found->id) : [],
      'try' => $this->actions->mayChange() ? [
        Cells::tag('span', $this->t('To run it in a terminal, with its output and its trace:'), 'drucron-quiet'),
        ['#plain_text' => ' '],
        Cells::tag('code', Finding::command('try', $name, $found->id)),
      ] : [],
      'error' => $found->error === NULL ? [] : [
        Cells::heading($this->t('Error')),
        Cells::tag('pre', $found->error, 'drucron-whole'),
      ],
      'payload' => $this->actions->mayChange() ? [Cells::heading($this->t('Payload')), $this->payload($found)] : [],
    ]);
  }

  /**
   * The payload as a tree, as far as it is shown.
   *
   * @phpstan-return array<mixed>
   */
  private function payload(Item $item): array {
    $head = match (TRUE) {
      $item->isKept() => $this->failedItems->payload(Job::QUEUE_PREFIX . $item->queue, $item->id),
      $item->stored() !== NULL => $this->access->of($item->queue)?->payloads([$item->id], PayloadText::TREE_BYTES + 1)[$item->id] ?? NULL,
      default => NULL,
    };
    return $head === NULL ? Cells::tag('p', $this->t('This backend does not show payloads.')) : [
      Cells::tag('pre', PayloadText::tree($head), 'drucron-whole'),
      strlen($head) > PayloadText::TREE_BYTES ? Cells::tag('p', $this->t('Only the first @size KB are shown.', ['@size' => PayloadText::TREE_BYTES >> 10])) : [],
    ];
  }

}
