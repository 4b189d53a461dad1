<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Form;

use Drupal\Core\DependencyInjection\AutowireTrait;
use Drupal\Core\Form\FormBase;
use Drupal\Core\Form\FormStateInterface;
use Drupal\Core\TempStore\PrivateTempStoreFactory;
use Drupal\drucron\Triage\ItemInspector;
use Drupal\drucron\Triage\Triage;
use Drupal\drucron_ui\Cells;

/**
 * Retries and discards a queue's items. Discarding asks first, on DiscardForm.
 */
final class ItemsForm extends FormBase {

  use AutowireTrait;

  public function __construct(
    protected ItemInspector $inspector,
    protected Triage $triage,
    protected PrivateTempStoreFactory $store,
  ) {}

  /**
   * {@inheritdoc}
   */
  public function getFormId(): string {
    return 'drucron_ui_items';
  }

  /**
   * {@inheritdoc}
   *
   * It is about the items of a table to choose from, or the one with an id.
   */
  public function buildForm(array $form, FormStateInterface $form_state, string $queue = '', array|string $items = []): array {
    $form_state->set('queue', $queue);
    $button = fn (string $name, \Stringable $label): array => [
      '#type' => 'submit',
      '#name' => $name,
      '#value' => $label,
    ];
    if (is_string($items)) {
      $form['items'] = ['#type' => 'value', '#value' => [$items]];
      $form['actions'] = [
        '#type' => 'actions',
        'first' => $button('first', $this->t('Run first')),
        'retry' => $button('retry', $this->t('Retry')),
        'discard' => $button('discard', $this->t('Discard')),
      ];
      return $form;
    }
    // A chosen item may have left the page since. Its queue is checked later.
    $form['items'] = ['#type' => 'tableselect', '#validated' => TRUE] + $items;
    $form['actions'] = [
      '#type' => 'actions',
      '#weight' => -1,
      'retry' => $button('retry', $this->t('Retry selected')),
      'discard' => $button('discard', $this->t('Discard selected')),
      'retry_all' => $button('retry_all', $this->t('Retry all failed')),
      'discard_all' => $button('discard_all', $this->t('Discard all failed')),
    ];
    return $form;
  }

  /**
   * {@inheritdoc}
   */
  public function submitForm(array &$form, FormStateInterface $form_state): void {
    $queue = $form_state->get('queue');
    $action = $form_state->getTriggeringElement()['#name'];
    $ids = str_ends_with($action, '_all')
      ? $this->inspector->failedIds($queue)
      : array_values(array_filter((array) $form_state->getValue('items'), is_string(...)));
    $choices = $this->inspector->choose($queue, $ids);
    if (!$choices) {
      $this->messenger()->addWarning(str_ends_with($action, '_all') ? $this->t('No item is failing or set aside.') : $this->t('No item is selected.'));
    }
    elseif (!str_starts_with($action, 'discard')) {
      $result = $action === 'first' ? $this->triage->runFirst($queue, $choices) : $this->triage->retry($queue, $choices);
      $this->messenger()->addMessage($result->summary(), $result->isComplete() ? 'status' : 'warning');
    }
    else {
      // Under a key of its own, so that a second tab changes no question.
      $this->store->get('drucron_ui')->set($key = bin2hex(random_bytes(8)), [$queue, $choices]);
      $form_state->setRedirectUrl(Cells::queueUrl($queue, 'discard')->setOption('query', ['choice' => $key]));
    }
  }

}
