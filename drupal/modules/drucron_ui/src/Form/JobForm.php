<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Form;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Datetime\DateFormatterInterface;
use Drupal\Core\DependencyInjection\AutowireTrait;
use Drupal\Core\Form\FormBase;
use Drupal\Core\Form\FormStateInterface;
use Drupal\drucron\Console\Output;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Job\JobOptions;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Schedule\Duration;
use Drupal\drucron\Schedule\Schedule;
use Drupal\drucron\Schedule\Timetable;
use Drupal\drucron_ui\Cells;
use Symfony\Component\HttpKernel\Exception\AccessDeniedHttpException;

/**
 * A job's settings. Those who may only view see them greyed out.
 */
final class JobForm extends FormBase {

  use AutowireTrait;

  public function __construct(
    protected JobRepository $jobs,
    protected JobSettings $settings,
    protected Timetable $timetable,
    protected TimeInterface $time,
    protected DateFormatterInterface $dates,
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
  public function buildForm(array $form, FormStateInterface $form_state, string $id = ''): array {
    $form_state->set('job', $id);
    $job = $this->jobs->all()[$id];
    $stored = $this->settings->stored($id);
    $form['options'] = [
      '#type' => 'container',
      '#attributes' => ['class' => ['drucron-fields']],
      '#disabled' => !$this->mayChange(),
    ];
    foreach ($this->labels($job) as $option => [$title, $description]) {
      $value = $job->options->{JobOptions::property($option)};
      $form['options'][$option] = ['#title' => $title, '#description' => $description] + (is_bool($value)
        ? ['#type' => 'checkbox', '#default_value' => $value]
        : [
          '#type' => 'textfield',
          '#maxlength' => 255,
          '#default_value' => is_scalar($stored[$option] ?? NULL) ? (string) $stored[$option] : '',
          '#placeholder' => isset($stored[$option]) ? '' : (is_float($value) ? Duration::format($value) : (string) $value),
        ]);
    }
    $form['upcoming'] = $this->upcoming($job, $form_state->get('preview'));
    $form['actions'] = [
      '#type' => 'actions',
      '#access' => $this->mayChange(),
      'save' => [
        '#type' => 'submit',
        '#name' => 'save',
        '#button_type' => 'primary',
        '#value' => $this->t('Save settings'),
      ],
      'preview' => ['#type' => 'submit', '#name' => 'preview', '#value' => $this->t('Preview run times')],
    ];
    return $form;
  }

  /**
   * {@inheritdoc}
   */
  public function validateForm(array &$form, FormStateInterface $form_state): void {
    if (!$this->mayChange()) {
      throw new AccessDeniedHttpException();
    }
    foreach ($this->typed($form, $form_state) as $option => $value) {
      try {
        $value === NULL || $this->settings->parse($option, $value);
      }
      catch (InvalidValueException $e) {
        $form_state->setErrorByName($option, $this->t('@field: @cause', [
          '@field' => $form['options'][$option]['#title'],
          '@cause' => Output::visible($e->getMessage()),
        ]));
      }
    }
  }

  /**
   * {@inheritdoc}
   */
  public function submitForm(array &$form, FormStateInterface $form_state): void {
    $typed = $this->typed($form, $form_state);
    if ($form_state->getTriggeringElement()['#name'] === 'preview') {
      $form_state->set('preview', $typed)->setRebuild();
      return;
    }
    // Only what was changed, so that a default stays a default.
    $changes = array_filter($typed, fn (mixed $value, string $option): bool => ($value ?? '') !== $form['options'][$option]['#default_value'], ARRAY_FILTER_USE_BOTH);
    $this->settings->save($form_state->get('job'), $changes);
    $this->messenger()->addStatus($this->t('The settings have been saved.'));
    foreach ($this->settings->overridden($form_state->get('job'), array_keys($changes)) as $option) {
      $this->messenger()->addWarning($this->t('An override in settings.php wins over @option.', ['@option' => $option]));
    }
  }

  /**
   * Whether the user may change settings.
   */
  private function mayChange(): bool {
    return $this->currentUser()->hasPermission('administer drucron');
  }

  /**
   * What was entered, by option. An empty field is NULL, for the default.
   *
   * @phpstan-return array<string, bool|string|null>
   */
  private function typed(array $form, FormStateInterface $form_state): array {
    $typed = [];
    foreach (array_intersect([...JobSettings::OPTIONS, ...JobSettings::QUEUE_OPTIONS], array_keys($form['options'])) as $option) {
      $value = trim((string) $form_state->getValue($option));
      $typed[$option] = $form['options'][$option]['#type'] === 'checkbox' ? (bool) $value : ($value === '' ? NULL : $value);
    }
    return $typed;
  }

  /**
   * The next five run times, of the saved schedule or of one being tried.
   *
   * @phpstan-param array<string, mixed>|null $preview
   */
  private function upcoming(Job $job, ?array $preview): array {
    $now = $this->time->getCurrentTime();
    $zone = $this->settings->zone($preview === NULL ? $job->options->timezone : (string) $this->settings->parse('timezone', $preview['timezone'] ?? ''));
    $schedule = $job->schedule;
    if ($preview !== NULL) {
      $text = (string) $this->settings->parse('schedule', $preview['schedule'] ?? '');
      $schedule = $text === '' ? NULL : Schedule::parse($text, $zone, $this->settings->spread($job->id));
    }
    if ($schedule === NULL) {
      $problem = $preview === NULL ? $job->scheduleProblem() : NULL;
      return Cells::tag('p', $problem ?? $this->t('Without a schedule, the job runs whenever cron does.'), 'drucron-quiet');
    }
    $first = max($now, $preview === NULL && $job->isActive() ? $this->timetable->dueTimes([$job->id => $schedule])[$job->id] : $schedule->next($schedule->firstMark($now)));
    return [
      '#theme' => 'item_list',
      '#title' => $preview === NULL ? $this->t('Next run times') : $this->t('Next run times, if saved'),
      '#attributes' => ['id' => 'drucron-upcoming'],
      '#items' => array_map(
        fn (int $time): string => $this->dates->format($time, 'custom', 'D j M Y, H:i:s e', $zone->getName()),
        [$first, ...$schedule->upcoming($first, 4)],
      ),
    ];
  }

  /**
   * The title and the description of each of a job's options.
   *
   * @phpstan-return array<string, array{\Stringable, \Stringable}>
   */
  private function labels(Job $job): array {
    $labels = [
      'schedule' => [
        $this->t('Schedule'),
        $this->t('Such as <code>*/10 * * * *</code>, <code>@daily</code> or <code>15m</code>. Empty for the default.'),
      ],
      'timezone' => [$this->t('Time zone'), $this->t("Such as Europe/Berlin. Empty for the site's.")],
      'order' => [$this->t('Order'), $this->t('Lower goes first.')],
      'time_limit' => [$this->t('Time limit'), $this->t('Of the hook, or of one item, such as 5m. 0 for none.')],
      'budget' => [$this->t('Budget'), $this->t('Working time in one run.')],
      'concurrency' => [$this->t('Concurrency'), $this->t('Raise it only if the worker can run beside itself.')],
      'max_attempts' => [$this->t('Maximum attempts'), $this->t('Then an item is set aside. 0 for never.')],
      'commit_each' => [
        $this->t('Commit every item'),
        $this->t('Delete each item before the next starts, however fast.'),
      ],
      'enabled' => [$this->t('On'), $this->t('A job that is off runs only by hand.')],
    ];
    return $job->kind === JobKind::Queue ? $labels : array_intersect_key($labels, array_flip(JobSettings::OPTIONS));
  }

}
