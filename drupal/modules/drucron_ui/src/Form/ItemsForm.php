<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Form;

use Drupal\Core\DependencyInjection\AutowireTrait;
use Drupal\Core\Form\FormBase;
use Drupal\Core\Form\FormStateInterface;
use Drupal\drucron\Triage\ItemInspector;
use Drupal\drucron\Triage\Triage;
use Drupal\drucron\Triage\TriageResult;
use Drupal\drucron_ui\Cells;

/**
 * Retries and discards a queue's items. Discarding asks first.
 */
final class ItemsForm extends FormBase {

  use AutowireTrait;

  public function __construct(
    protected ItemInspector $inspector,
    protected Triage $triage,
  ) {}

  /**
   * {@inheritdoc}
   */
  public function getFormId(): string {
    return 'drucron_ui_items';
  }

  /**
   * {@inheritdoc}
   */
  public function buildForm(array $form, FormStateInterface $form_state, string $queue = '', array $table = []): array {
    $form_state->set('queue', $queue);
    $button = fn (string $name, \Stringable $label): array => [
      '#type' => 'submit',
      '#name' => $name,
      '#value' => $label,
    ];
    $doomed = $form_state->get('doomed');
    if ($doomed !== NULL) {
      $form['question'] = Cells::tag('p', $this->formatPlural(count($doomed), 'Delete 1 item for good? This cannot be undone.', 'Delete @count items for good? This cannot be undone.'));
      $form['actions'] = [
        '#type' => 'actions',
        'confirm' => ['#button_type' => 'danger'] + $button('confirm', $this->t('Discard')),
        'cancel' => $button('cancel', $this->t('Cancel')),
      ];
      return $form;
    }
    // A chosen item may have left the page since. Its queue is checked later.
    $form['items'] = ['#type' => 'tableselect', '#validated' => TRUE] + $table;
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
    if ($form_state->has('doomed')) {
      // The pressed button, and not the first, which core takes for none.
      if (isset($form_state->getUserInput()['confirm'])) {
        $this->report($this->triage->discard($queue, $form_state->get('doomed')));
      }
      return;
    }
    $ids = str_ends_with($action, '_all')
      ? $this->inspector->failedIds($queue)
      : array_values(array_filter((array) $form_state->getValue('items'), is_string(...)));
    $choices = $this->inspector->choose($queue, $ids);
    if (!$choices) {
      $this->messenger()->addWarning(str_ends_with($action, '_all') ? $this->t('No item is failing or set aside.') : $this->t('No item is selected.'));
    }
    elseif (str_starts_with($action, 'retry')) {
      $this->report($this->triage->retry($queue, $choices));
    }
    else {
      $form_state->set('doomed', $choices)->setRebuild();
    }
  }

  /**
   * Says what came of it.
   */
  private function report(TriageResult $result): void {
    $this->messenger()->addMessage($result->summary(), $result->isComplete() ? 'status' : 'warning');
  }

}
