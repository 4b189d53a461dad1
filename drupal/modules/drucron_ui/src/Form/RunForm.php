<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Form;

use Drucron\RunStatus;
use Drupal\Component\Utility\Environment;
use Drupal\Core\DependencyInjection\AutowireTrait;
use Drupal\Core\Form\FormBase;
use Drupal\Core\Form\FormStateInterface;
use Drupal\drucron\Availability;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Schedule\Duration;
use Drupal\drucron\Status\Words;
use Drupal\drucron_ui\Cells;

/**
 * Runs one job in the request, even if it is off or not due.
 */
final class RunForm extends FormBase {

  use AutowireTrait;

  public function __construct(
    protected Availability $availability,
    protected JobRunner $runner,
  ) {}

  /**
   * {@inheritdoc}
   */
  public function getFormId(): string {
    return 'drucron_ui_run';
  }

  /**
   * {@inheritdoc}
   */
  public function buildForm(array $form, FormStateInterface $form_state, string $job = ''): array {
    $form_state->set('job', $job);
    $problem = $this->availability->extensionProblem();
    $form['run'] = $problem === NULL
      ? ['#type' => 'submit', '#name' => 'run', '#value' => $this->t('Run now')]
      : Cells::tag('p', $this->t('A single job cannot be run from here. @problem', ['@problem' => $problem]), 'drucron-quiet');
    return $form;
  }

  /**
   * {@inheritdoc}
   */
  public function submitForm(array &$form, FormStateInterface $form_state): void {
    if ($this->availability->extensionProblem() !== NULL) {
      return;
    }
    ignore_user_abort(TRUE);
    Environment::setTimeLimit(240);
    $job = $form_state->get('job');
    $result = $this->runner->run(new RunRequest(jobs: [$job], force: TRUE));
    $report = $result->jobs[$job] ?? NULL;
    $error = $report?->error;

    if ($result->status === RunStatus::Locked || $report?->outcome === JobOutcome::Locked) {
      $this->messenger()->addWarning($this->t('The job did not run: it, or stock cron, is running already.'));
    }
    elseif ($error !== NULL || $result->status !== RunStatus::Completed) {
      $this->messenger()->addError($this->t('The job did not succeed: @error', ['@error' => Output::visible(Words::brief($error ?? $result->status->value))]));
    }
    else {
      $took = ['@took' => Duration::format((float) $report?->seconds)];
      $this->messenger()->addStatus($report?->stop === NULL
        ? $this->t('The job ran in @took.', $took)
        : $this->formatPlural($report->succeeded, 'The job finished 1 item in @took.', 'The job finished @count items in @took.', $took));
    }
  }

}
