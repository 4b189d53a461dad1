<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Controller;

use Drupal\Core\Controller\ControllerBase;
use Drupal\Core\Url;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\Unlocker;
use Drupal\drucron\Triage\ItemInspector;
use Drupal\drucron\Triage\Triage;
use Drupal\drucron_ui\Cells;
use Drupal\drucron_ui\RunNow;
use Symfony\Component\HttpFoundation\RedirectResponse;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpKernel\Exception\NotFoundHttpException;

/**
 * Does what a button stands for, and goes back to its page.
 */
final class ActionController extends ControllerBase {

  public function __construct(
    private readonly JobRepository $jobs,
    private readonly JobSettings $settings,
    private readonly RunNow $runNow,
    private readonly Pauses $pauses,
    private readonly Unlocker $unlocker,
    private readonly ItemInspector $inspector,
    private readonly Triage $triage,
  ) {}

  /**
   * Acts on a job, or with Pauses::ALL on all.
   */
  public function act(string $action, string $job, Request $request): RedirectResponse {
    $id = Cells::fromPath($job);
    $exists = match ($action) {
      // Its items outlive a queue's worker.
      'retry' => Job::hasItems($id),
      'enable' => isset($this->jobs->all()[$id]),
      default => $id === Pauses::ALL || isset($this->jobs->all()[$id]),
    };
    if (!$exists) {
      throw new NotFoundHttpException();
    }
    match ($action) {
      'pause' => $this->pauses->pause($id),
      'resume' => $this->pauses->resume($id),
      'enable' => $this->settings->save($id, ['enabled' => TRUE]),
      'unlock' => $this->unlocker->free([], NULL),
      'retry' => $this->retry($id),
      default => $this->run($id),
    };
    if ($action !== 'run' && $action !== 'retry') {
      $this->getLogger('cron')->info('@action: @job.', ['@action' => ucfirst($action), '@job' => $id]);
    }
    if ($action === 'enable') {
      $this->messenger()->addStatus(Finding::exportAdvice());
    }
    $overview = Url::fromRoute('drucron_ui.overview')->toString();
    $back = (string) $request->query->get('back');
    $back = str_starts_with($back, Url::fromRoute('system.cron_settings')->toString()) ? $back : $overview;
    // The overview tells the result of no single job.
    return new RedirectResponse($action === 'run' && $id !== Pauses::ALL && $back === $overview ? Cells::jobUrl($id)->toString() : $back);
  }

  /**
   * Starts a job, or with Pauses::ALL cron.
   */
  private function run(string $job): void {
    if ($this->pauses->isPaused($job)) {
      $this->messenger()->addWarning($this->t('Nothing was run, because of a pause. Resume first.'));
    }
    else {
      $this->runNow->start($job);
    }
  }

  /**
   * Retries a queue's set-aside items, or all of a backlog's that have failed.
   */
  private function retry(string $job): void {
    $queue = Job::nameOf($job);
    $result = $this->triage->retry($queue, $this->inspector->choose($queue, $this->inspector->failedIds($queue), Job::isQueue($job)));
    $this->messenger()->addMessage($result->summary(), $result->isComplete() ? 'status' : 'warning');
  }

}
