<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Form;

use Drupal\Core\Form\FormStateInterface;
use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\Core\TempStore\PrivateTempStoreFactory;
use Drupal\drucron\Text;
use Drupal\drucron\Triage\Extent;
use Drupal\drucron\Triage\QueueClearer;
use Drupal\drucron\Triage\QueueFinder;
use Drupal\drucron_ui\Cells;
use Symfony\Component\HttpFoundation\RedirectResponse;
use Symfony\Component\HttpKernel\Exception\NotFoundHttpException;

/**
 * Asks before a queue is emptied, of no more than it holds at that moment.
 */
final class EmptyForm extends DeletionForm {

  /**
   * What the question was about.
   */
  protected Extent $extent;

  public function __construct(
    protected QueueFinder $finder,
    protected QueueClearer $clearer,
    protected PrivateTempStoreFactory $store,
  ) {}

  /**
   * {@inheritdoc}
   */
  public function getFormId(): string {
    return 'drucron_ui_empty';
  }

  /**
   * {@inheritdoc}
   */
  protected function itemCount(): int {
    return $this->extent->total();
  }

  /**
   * {@inheritdoc}
   */
  public function getConfirmText(): TranslatableMarkup {
    return $this->t('Empty the queue');
  }

  /**
   * {@inheritdoc}
   */
  public function buildForm(array $form, FormStateInterface $form_state, string $queue = ''): array|RedirectResponse {
    $this->queue = Cells::fromPath($queue);
    if (!in_array($this->queue, $this->finder->names(), TRUE)) {
      // As after the first of two clicks, where the queue has no worker.
      $this->messenger()->addStatus($this->t('The queue @queue holds no items.', ['@queue' => Text::visible($this->queue)]));
      return new RedirectResponse($this->getCancelUrl()->toString());
    }
    $store = $this->store->get('drucron_ui');
    $key = $form_state->getUserInput()['extent'] ?? NULL;
    if (!is_string($key)) {
      $store->set(($key = bin2hex(random_bytes(8))) . md5($this->queue), $this->clearer->measure($this->queue));
    }
    $this->extent = $store->get($key . md5($this->queue)) ?? throw new NotFoundHttpException();
    $form['extent'] = ['#type' => 'hidden', '#value' => $key];
    $form['scope'] = Cells::tag('p', $this->t('That includes delayed and set-aside items. Those that a process holds, and those that arrive from now on, stay.'));
    return parent::buildForm($form, $form_state);
  }

  /**
   * {@inheritdoc}
   */
  public function submitForm(array &$form, FormStateInterface $form_state): void {
    $this->conclude($this->clearer->clear($this->queue, $this->extent), $form_state);
  }

}
