<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Form;

use Drupal\Core\DependencyInjection\AutowireTrait;
use Drupal\Core\Form\ConfirmFormBase;
use Drupal\Core\Form\FormStateInterface;
use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\Core\Url;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Drupal\drucron\Triage\QueueFinder;
use Drupal\drucron\Triage\TriageResult;
use Drupal\drucron_ui\Cells;

/**
 * What the two questions before deleting items share.
 */
abstract class DeletionForm extends ConfirmFormBase {

  use AutowireTrait;

  /**
   * The queue's name.
   */
  protected string $queue;

  /**
   * The search or the filter of the page that the user has come from.
   *
   * @var array<string, mixed>
   */
  protected array $view = [];

  /**
   * Knows which queues still have a page.
   */
  protected QueueFinder $finder;

  /**
   * How many items would be deleted.
   */
  abstract protected function itemCount(): int;

  /**
   * {@inheritdoc}
   */
  public function getQuestion(): TranslatableMarkup {
    return $this->t('Delete @items of @queue for good?', [
      '@items' => Words::items($this->itemCount()),
      '@queue' => Text::visible($this->queue),
    ]);
  }

  /**
   * {@inheritdoc}
   */
  public function getCancelUrl(): Url {
    return in_array($this->queue, $this->finder->names(), TRUE) ? Cells::queueUrl($this->queue)->setOption('query', $this->view) : Url::fromRoute('drucron_ui.overview');
  }

  /**
   * Says what came of it, and leaves.
   */
  protected function conclude(TriageResult $result, FormStateInterface $form_state): void {
    $this->messenger()->addMessage($result->summary(), $result->isComplete() ? 'status' : 'warning');
    $form_state->setRedirectUrl($this->getCancelUrl());
  }

}
