<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Form;

use Drupal\Core\DependencyInjection\AutowireTrait;
use Drupal\Core\Form\FormBase;
use Drupal\Core\Form\FormStateInterface;
use Drupal\Core\Url;
use Drupal\drucron\Duration;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobOptions;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\JobNames;
use Drupal\drucron\Text;
use Drupal\drucron_ui\Actions;
use Drupal\drucron_ui\Cells;
use Drupal\drucron_ui\JobChanges;
use Drupal\drucron_ui\ScheduleChoice;
use Drupal\drucron_ui\ScheduleFields;
use Symfony\Component\HttpKernel\Exception\AccessDeniedHttpException;
use Symfony\Component\HttpKernel\Exception\NotFoundHttpException;

/**
 * A job's settings. Those who may only view see them greyed out.
 */
final class JobForm extends FormBase {

  use AutowireTrait;

  public function __construct(
    protected JobRepository $jobs,
    protected JobSettings $settings,
    protected ScheduleFields $schedule,
    protected JobNames $names,
    protected Actions $actions,
  ) {}

  /**
   * {@inheritdoc}
   */
  public function getFormId(): string {
    return 'drucron_ui_job';
  }

  /**
   * {@inheritdoc}
   */
  public function buildForm(array $form, FormStateInterface $form_state, string $job = ''): array {
    $saved = $this->jobs->all()[Cells::fromPath($job)] ?? throw new NotFoundHttpException();
    $form_state->set('job', $saved->id);
    $form['#title'] = $this->t('Settings of @name', ['@name' => Text::visible($this->names->of($saved->id))]);
    $form['#attributes']['class'][] = 'drucron';
    $form['#attached']['library'][] = 'drucron_ui/pages';
    $form['#attached']['library'][] = 'drucron_ui/preview';
    $group = [
      '#type' => 'container',
      '#attributes' => ['class' => ['drucron-fields']],
      '#disabled' => !$this->actions->mayChange(),
    ];
    $entered = new JobChanges($this->settings, $saved, $form_state->getUserInput());
    $shown = $entered->shown;
    $options = $this->optionFields($saved, $shown);
    $when = ['enabled' => $options['enabled']] + $this->schedule->fields(ScheduleChoice::of($shown['schedule'])) + ['timezone' => $options['timezone']];
    $previewUrl = Url::fromRoute('drucron_ui.preview', ['job' => $job])->toString();
    $form['when'] = $group + [
      'fields' => ['#type' => 'container'] + $when,
      'preview' => [
        '#type' => 'container',
        '#attributes' => ['id' => 'drucron-upcoming', 'aria-live' => 'polite', 'data-url' => $previewUrl],
      ] + $this->schedule->preview($saved, $entered),
    ];
    $form['options'] = $group + array_diff_key($options, $when);
    // Only what differs from this is saved, so another's changes stay.
    $form['shown'] = ['#type' => 'hidden', '#default_value' => json_encode($shown, JSON_INVALID_UTF8_SUBSTITUTE)];
    $form['actions'] = [
      '#type' => 'actions',
      '#access' => $this->actions->mayChange(),
      'save' => ['#type' => 'submit', '#button_type' => 'primary', '#value' => $this->t('Save settings')],
    ];
    return $form;
  }

  /**
   * {@inheritdoc}
   */
  public function validateForm(array &$form, FormStateInterface $form_state): void {
    if (!$this->actions->mayChange()) {
      throw new AccessDeniedHttpException();
    }
    $fields = $form['when']['fields'] + $form['options'];
    foreach ($this->changes($form_state)->errors as $field => $cause) {
      $form_state->setErrorByName($field, $this->t('@field: @cause', [
        '@field' => $fields[$field]['#title'] ?? $field,
        '@cause' => Text::visible($cause),
      ]));
    }
  }

  /**
   * {@inheritdoc}
   */
  public function submitForm(array &$form, FormStateInterface $form_state): void {
    $id = $form_state->get('job');
    $changes = $this->changes($form_state);
    $this->settings->save($id, $changes->options);
    $this->messenger()->addStatus($this->t('The settings have been saved.'));
    if ($changes->options) {
      $this->messenger()->addStatus(Finding::exportAdvice());
    }
    foreach ($changes->meanwhile as $option) {
      $this->messenger()->addWarning(array_key_exists($option, $changes->options)
        ? $this->t('Someone else had changed @option meanwhile. Your value has replaced theirs.', ['@option' => $option])
        : $this->t('Someone else had changed @option meanwhile. That change stays.', ['@option' => $option]));
    }
    foreach ($this->settings->overridden($id, array_keys($changes->options)) as $option) {
      $this->messenger()->addWarning($this->t('An override in settings.php wins over @option.', ['@option' => $option]));
    }
  }

  /**
   * What the submitted values change.
   */
  private function changes(FormStateInterface $form_state): JobChanges {
    return new JobChanges($this->settings, $this->jobs->all()[$form_state->get('job')], $form_state->getValues());
  }

  /**
   * The fields of the options other than the schedule.
   *
   * @phpstan-param array<string, mixed> $shown
   */
  private function optionFields(Job $job, array $shown): array {
    $fields = [];
    foreach (array_intersect_key($this->labels($job), $shown) as $option => [$title, $description]) {
      $value = $job->options->{JobOptions::property($option)};
      $fields[$option] = [
        '#type' => is_bool($value) ? 'checkbox' : 'textfield',
        '#title' => $title,
        '#description' => $description,
        '#default_value' => $shown[$option],
        '#placeholder' => $shown[$option] === '' ? (is_float($value) ? Duration::format($value) : (string) $value) : '',
      ];
    }
    $zones = array_filter([$shown['timezone'], ...\DateTimeZone::listIdentifiers()]);
    $fields['timezone'] = [
      '#type' => 'select',
      '#options' => ['' => $this->t("The site's (@zone)", ['@zone' => $this->settings->zone('')->getName()])] + array_combine($zones, $zones),
    ] + $fields['timezone'];
    return $fields;
  }

  /**
   * The title and the description of each of a job's options.
   *
   * @phpstan-return array<string, array{\Stringable, \Stringable}>
   */
  private function labels(Job $job): array {
    return [
      'timezone' => [$this->t('Time zone'), $this->t('Of the schedule.')],
      'order' => [$this->t('Order'), $this->t('Lower goes first.')],
      'time_limit' => [$this->t('Time limit'), $this->t('Of the job, or of one item, such as 5m. 0 for none.')],
      'budget' => [$this->t('Budget'), $this->t('Working time in one run.')],
      'concurrency' => [$this->t('Concurrency'), $this->t('Raise it only if the worker can run beside itself.')],
      'rate' => [$this->t('Rate limit'), $this->t('The most items in a span of time, such as 100/m.')],
      'max_attempts' => [
        $this->t('Maximum attempts'),
        $job->kind->hasItems() ? $this->t('Then an item is set aside. 0 for never.') : $this->t('For a job with a schedule: how often it is tried before its next time.'),
      ],
      'backoff' => [$this->t('Waits between attempts'), $this->t('Such as 10s, 1m, 10m. The last is repeated.')],
      'unique' => [$this->t('Unique items'), $this->t('Work only one of identical items that are waiting.')],
      'atomic' => [$this->t('Atomic items'), $this->t("For a worker whose effects are all in the site's database.")],
      'commit_each' => [
        $this->t('Commit every item'),
        $this->t('Delete each item before the next starts, however fast.'),
      ],
      'enabled' => [$this->t('On'), $this->t('A job that is off runs only by hand.')],
    ];
  }

}
