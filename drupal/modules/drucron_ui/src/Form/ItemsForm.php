<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Form;

use Drupal\Core\DependencyInjection\AutowireTrait;
use Drupal\Core\Form\FormBase;
use Drupal\Core\Form\FormStateInterface;
use Drupal\Core\TempStore\PrivateTempStoreFactory;
use Drupal\drucron\Triage\ItemInspector;
use Drupal\drucron\Triage\ItemSearch;
use Drupal\drucron\Triage\Triage;
use Drupal\drucron_ui\Cells;

/**
 * Retries and discards a queue's items. Discarding asks first, on DiscardForm.
 */
final class ItemsForm extends FormBase {

  use AutowireTrait;

  public function __construct(
    protected ItemInspector $inspector,
    protected ItemSearch $search,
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
    $form_state->set('text', $text = Cells::typed($this->getRequest(), 'find'));
    // A chosen item may have left the page since. Its queue is checked later.
    $form['items'] = ['#type' => 'tableselect', '#validated' => TRUE] + $items;
    $form['actions'] = [
      '#type' => 'actions',
      '#weight' => -1,
      'retry' => $button('retry', $this->t('Retry selected')),
      'discard' => $button('discard', $this->t('Discard selected')),
      'retry_all' => $button('retry_all', $text === '' ? $this->t('Retry all failed') : $this->t('Retry all failed that match')),
      'discard_all' => $button('discard_all', $text === '' ? $this->t('Discard all failed') : $this->t('Discard all failed that match')),
    ];
    return $form;
  }

  /**
   * {@inheritdoc}
   */
  public function submitForm(array &$form, FormStateInterface $form_state): void {
    $queue = $form_state->get('queue');
    $action = $form_state->getTriggeringElement()['#name'];
    $text = (string) $form_state->get('text');
    $ids = match (TRUE) {
      !str_ends_with($action, '_all') => array_values(array_filter((array) $form_state->getValue('items'), is_string(...))),
      $text === '' => $this->inspector->failedIds($queue),
      default => $this->search->find($queue, $text, PHP_INT_MAX, TRUE),
    };
    $choices = $this->inspector->choose($queue, $ids);
    if (!$choices) {
      $this->messenger()->addWarning(str_ends_with($action, '_all') ? $this->t('No such item is failing or set aside.') : $this->t('No item is selected.'));
    }
    elseif (!str_starts_with($action, 'discard')) {
      $result = $action === 'first' ? $this->triage->runFirst($queue, $choices) : $this->triage->retry($queue, $choices);
      $this->messenger()->addMessage($result->summary(), $result->isComplete() ? 'status' : 'warning');
    }
    else {
      $view = array_intersect_key($this->getRequest()->query->all(), ['find' => TRUE, 'show' => TRUE]);
      // Under a key of its own, so that a second tab changes no question.
      $this->store->get('drucron_ui')->set($key = bin2hex(random_bytes(8)), [$queue, $choices, $view]);
      $form_state->setRedirectUrl(Cells::queueUrl($queue, 'discard')->setOption('query', ['choice' => $key]));
    }
  }

}
