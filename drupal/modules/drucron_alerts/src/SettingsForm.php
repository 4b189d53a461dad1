<?php

declare(strict_types=1);

namespace Drupal\drucron_alerts;

use Drupal\Core\Form\ConfigFormBase;
use Drupal\Core\Form\FormStateInterface;

/**
 * Where alerts go.
 */
final class SettingsForm extends ConfigFormBase {

  /**
   * {@inheritdoc}
   */
  public function getFormId(): string {
    return 'drucron_alerts_settings';
  }

  /**
   * {@inheritdoc}
   */
  public function buildForm(array $form, FormStateInterface $form_state): array {
    $form['mail'] = [
      '#type' => 'email',
      '#title' => $this->t('Mail address'),
      '#description' => $this->t('Gets one mail when a problem is new or gets worse, and one when cron is healthy again.'),
      '#config_target' => 'drucron_alerts.settings:mail',
    ];
    $form['url'] = [
      '#type' => 'url',
      '#title' => $this->t('URL to call after each good run'),
      '#description' => $this->t('For a service that notices silence. Only that can tell you when cron does not run at all.'),
      '#config_target' => 'drucron_alerts.settings:url',
    ];
    return parent::buildForm($form, $form_state);
  }

  /**
   * {@inheritdoc}
   */
  protected function getEditableConfigNames(): array {
    return ['drucron_alerts.settings'];
  }

}
