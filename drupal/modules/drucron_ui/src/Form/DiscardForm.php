<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Form;

use Drupal\Core\Form\FormStateInterface;
use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\Core\TempStore\PrivateTempStoreFactory;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Drupal\drucron\Triage\Item;
use Drupal\drucron\Triage\ItemInspector;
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
    [$chosenOf, $this->choices] = $this->store->get('drucron_ui')->get((string) $this->getRequest()->query->get('choice')) ?? throw new NotFoundHttpException();
    if ($chosenOf !== $this->queue) {
      throw new NotFoundHttpException();
    }
    $named = array_map(strval(...), array_slice(array_keys($this->choices), 0, Triage::MOST_NAMED));
    $lines = array_map(
      fn (Item $item): string => Text::visible(rtrim("{$this->t('Item')} $item->id: " . Words::brief($item->error, 100), ': ')),
      iterator_to_array($this->inspector->inspect($this->queue, $named), FALSE),
    );
    $more = count($this->choices) - count($named);
    $form['items'] = [
      '#theme' => 'item_list',
      '#items' => $more > 0 ? [...$lines, $this->t('and @count more', ['@count' => number_format($more)])] : $lines,
    ];
    return parent::buildForm($form, $form_state);
  }

  /**
   * {@inheritdoc}
   */
  public function submitForm(array &$form, FormStateInterface $form_state): void {
    $this->conclude($this->triage->discard($this->queue, $this->choices), $form_state);
  }

}
