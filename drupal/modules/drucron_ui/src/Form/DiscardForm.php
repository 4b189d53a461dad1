<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Form;

use Drupal\Core\Form\FormStateInterface;
use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\Core\TempStore\PrivateTempStoreFactory;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Queue\ItemAccess;
use Drupal\drucron\Status\FailedItems;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Triage\Item;
use Drupal\drucron\Triage\ItemInspector;
use Drupal\drucron\Triage\PayloadText;
use Drupal\drucron\Triage\QueueFinder;
use Drupal\drucron\Triage\Triage;
use Drupal\drucron_ui\Cells;
use Symfony\Component\HttpKernel\Exception\NotFoundHttpException;

/**
 * Asks before the items that were chosen on ItemsForm are deleted.
 */
final class DiscardForm extends DeletionForm {

  /**
   * From ItemInspector::choose().
   *
   * @var array<int|string, string>
   */
  protected array $choices;

  public function __construct(
    protected QueueFinder $finder,
    protected ItemInspector $inspector,
    protected ItemAccess $access,
    protected FailedItems $failedItems,
    protected Triage $triage,
    protected PrivateTempStoreFactory $store,
  ) {}

  /**
   * {@inheritdoc}
   */
  public function getFormId(): string {
    return 'drucron_ui_discard';
  }

  /**
   * {@inheritdoc}
   */
  protected function itemCount(): int {
    return count($this->choices);
  }

  /**
   * {@inheritdoc}
   */
  public function getConfirmText(): TranslatableMarkup {
    return $this->t('Discard');
  }

  /**
   * {@inheritdoc}
   */
  public function buildForm(array $form, FormStateInterface $form_state, string $queue = ''): array {
    $this->queue = Cells::fromPath($queue);
    [$chosenOf, $this->choices, $this->view] = $this->store->get('drucron_ui')->get((string) $this->getRequest()->query->get('choice')) ?? throw new NotFoundHttpException();
    if ($chosenOf !== $this->queue) {
      throw new NotFoundHttpException();
    }
    $named = array_map(strval(...), array_slice(array_keys($this->choices), 0, Triage::MOST_NAMED));
    $more = count($this->choices) - count($named);
    $payloads = $this->access->of($this->queue)?->payloads($named, PayloadText::LINE_BYTES + 1);
    $payload = fn (Item $item): string => (string) ($item->isKept() ? $this->failedItems->payload(Job::QUEUE_PREFIX . $this->queue, $item->id) : $payloads[$item->id] ?? '');
    $form['items'] = Cells::page([
      'table' => [
        '#type' => 'table',
        '#attributes' => ['id' => 'drucron-items'],
        '#header' => [$this->t('Item'), $this->t('Payload'), $this->t('Error')],
        '#rows' => array_map(fn (Item $item): array => [
          Cells::cell('short', $item->id),
          Cells::cell('text', Cells::tag('pre', PayloadText::line($payload($item)) ?: '?')),
          Cells::cell('text', Cells::tag('pre', Words::brief($item->error) ?: '-')),
        ], iterator_to_array($this->inspector->inspect($this->queue, $named), FALSE)),
      ],
      'more' => $more > 0 ? Cells::tag('p', $this->t('and @count more', ['@count' => number_format($more)])) : [],
    ]);
    return parent::buildForm($form, $form_state);
  }

  /**
   * {@inheritdoc}
   */
  public function submitForm(array &$form, FormStateInterface $form_state): void {
    $this->conclude($this->triage->discard($this->queue, $this->choices), $form_state);
  }

}
