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
use Drupal\drucron_enqueue\GroupProgress;
use Drupal\drucron_enqueue\Groups;
use Drupal\drucron_enqueue\GroupStatus;
use Symfony\Component\HttpFoundation\RedirectResponse;
use Symfony\Component\HttpKernel\Exception\NotFoundHttpException;

/**
 * Asks before a group is closed or cancelled.
 */
final class GroupForm extends ConfirmFormBase {

  use AutowireTrait;

  /**
   * The group.
   */
  protected GroupProgress $group;

  /**
   * Whether it is to be cancelled, and not only closed.
   */
  protected bool $cancels;

  public function __construct(protected Groups $groups) {}

  /**
   * {@inheritdoc}
   */
  public function getFormId(): string {
    return 'drucron_ui_group';
  }

  /**
   * {@inheritdoc}
   */
  public function getQuestion(): TranslatableMarkup {
    $label = ['@label' => Text::visible($this->group->label)];
    return $this->cancels ? $this->t('Cancel the group "@label"?', $label) : $this->t('Close the group "@label"?', $label);
  }

  /**
   * {@inheritdoc}
   */
  public function getDescription(): TranslatableMarkup {
    return $this->cancels
      ? $this->t('This deletes up to @items for good. Those that a process holds, or that someone else has asked for too, stay.', ['@items' => Words::items($this->group->waiting)])
      : $this->t('Do this only if it has all its items: it has @items. Its final step runs once they have ended, and may delete whatever they have not covered.', ['@items' => Words::items($this->group->total)]);
  }

  /**
   * {@inheritdoc}
   */
  public function getConfirmText(): TranslatableMarkup {
    return $this->cancels ? $this->t('Cancel the group') : $this->t('Close the group');
  }

  /**
   * {@inheritdoc}
   */
  public function getCancelText(): TranslatableMarkup {
    return $this->t('Leave it as it is');
  }

  /**
   * {@inheritdoc}
   */
  public function getCancelUrl(): Url {
    return Url::fromRoute('drucron_ui.overview');
  }

  /**
   * {@inheritdoc}
   */
  public function buildForm(array $form, FormStateInterface $form_state, string $id = '', string $action = ''): array|RedirectResponse {
    $row = $this->groups->find((int) $id) ?? throw new NotFoundHttpException();
    if ($row->ended) {
      $this->messenger()->addWarning($this->t('The group "@label" has ended already.', ['@label' => Text::visible($row->label)]));
      return new RedirectResponse($this->getCancelUrl()->toString());
    }
    $this->group = $this->groups->progress((int) $id);
    $this->cancels = $action === 'cancel';
    return parent::buildForm($form, $form_state);
  }

  /**
   * {@inheritdoc}
   */
  public function submitForm(array &$form, FormStateInterface $form_state): void {
    $this->cancels ? $this->groups->cancel($this->group->id) : $this->groups->close($this->group->id);
    $done = Text::visible(GroupStatus::afterAction($this->groups->progress($this->group->id)));
    $this->logger('cron')->notice('@done', ['@done' => $done]);
    $this->messenger()->addStatus($done);
    $form_state->setRedirectUrl($this->getCancelUrl());
  }

}
