<?php

declare(strict_types=1);

namespace Drupal\drucron_ui\Controller;

use Drucron\HookReport;
use Drucron\Outcome;
use Drucron\QueueReport;
use Drucron\RunStatus;
use Drupal\Component\Utility\Environment;
use Drupal\Core\Controller\ControllerBase;
use Drupal\Core\CronInterface;
use Drupal\Core\Url;
use Drupal\drucron\Availability;
use Drupal\drucron\Duration;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\RunResult;
use Drupal\drucron\Status\History;
use Drupal\drucron\Status\Unlocker;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Drupal\drucron_ui\Cells;
use Symfony\Component\HttpFoundation\RedirectResponse;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpKernel\Exception\NotFoundHttpException;

/**
 * Does what a button stands for, and goes back to its page.
 */
final class ActionController extends ControllerBase {

  /**
   * A second click within so many seconds of a run's start is the same click.
   */
  private const DOUBLE_CLICK = 1;

  public function __construct(
    private readonly JobRepository $jobs,
    private readonly JobSettings $settings,
    private readonly JobRunner $runner,
    private readonly ManualRuns $manualRuns,
    private readonly Pauses $pauses,
    private readonly Unlocker $unlocker,
    private readonly History $history,
    private readonly Availability $availability,
    private readonly CronInterface $cron,
  ) {}

  /**
   * Acts on a job, or with Pauses::ALL on all.
   */
  public function act(string $action, string $job, Request $request): RedirectResponse {
    $id = Cells::fromPath($job);
    if ($id === Pauses::ALL ? $action === 'enable' : !isset($this->jobs->all()[$id])) {
      throw new NotFoundHttpException();
    }
    $overview = Url::fromRoute('drucron_ui.overview')->toString();
    $back = (string) $request->query->get('back');
    match ($action) {
      'pause' => $this->pauses->pause($id),
      'resume' => $this->pauses->resume($id),
      'enable' => $this->settings->save($id, ['enabled' => TRUE]),
      'unlock' => $this->unlocker->free([], NULL),
      default => $this->run($id, $id === Pauses::ALL ? $overview : Cells::jobUrl($id)->toString()),
    };
    $action === 'run' || $this->getLogger('cron')->info('@action: @job.', ['@action' => ucfirst($action), '@job' => $id]);
    return new RedirectResponse(str_starts_with($back, $overview) ? $back : $overview);
  }

  /**
   * Runs a job, or has the supervisor do so.
   *
   * @param string $job
   *   Its id, or Pauses::ALL for cron.
   * @param string $afterDeath
   *   Where to send the browser if the job ends this request.
   */
  private function run(string $job, string $afterDeath): void {
    $last = $this->history->recent($job, 1)[0] ?? NULL;
    if ($this->pauses->isPaused($job)) {
      $this->messenger()->addWarning($this->t('Nothing was run, because of a pause. Resume first.'));
    }
    elseif ($job !== Pauses::ALL && $this->manualRuns->hasSupervisor()) {
      $this->manualRuns->set($job, FALSE);
      $this->messenger()->addStatus($this->t('The job has been handed to the supervisor.'));
    }
    elseif ($last !== NULL && abs(microtime(TRUE) - $last->started) < self::DOUBLE_CLICK) {
      $this->messenger()->addStatus($this->t('The job has just run. Its history has the result.'));
    }
    elseif ($job === Pauses::ALL) {
      $this->guarded($afterDeath, $this->cron->run(...))
        ? $this->messenger()->addStatus($this->t('Cron ran successfully.'))
        : $this->messenger()->addWarning($this->t('Cron did not finish a run. The findings say why.'));
    }
    elseif ($this->availability->extensionProblem() === NULL) {
      $run = $this->guarded($afterDeath, fn (): RunResult => $this->runner->run(new RunRequest([$job], TRUE)));
      $this->report($run->jobs[$job] ?? NULL, $run->status === RunStatus::Locked ? Outcome::Locked : Outcome::NotReached);
    }
  }

  /**
   * Runs jobs so that an exit() or a fatal error still leads to a page.
   *
   * @template T
   *
   * @phpstan-param \Closure(): T $run
   *
   * @phpstan-return T
   */
  private function guarded(string $afterDeath, \Closure $run): mixed {
    ignore_user_abort(TRUE);
    Environment::setTimeLimit(240);
    $running = TRUE;
    register_shutdown_function(static function () use (&$running, $afterDeath): void {
      // @phpstan-ignore booleanAnd.leftAlwaysTrue (it is a reference)
      if ($running && !headers_sent()) {
        header('HTTP/1.1 303 See Other');
        header("Location: $afterDeath?died=1");
      }
    });
    // What a job prints would send the headers.
    ob_start();
    try {
      return $run();
    }
    finally {
      $running = FALSE;
      ob_end_clean();
    }
  }

  /**
   * Says what came of a run.
   */
  private function report(HookReport|QueueReport|null $result, Outcome $otherwise): void {
    $values = [
      '@error' => Text::visible(Words::brief($result?->error)),
      '@took' => Duration::format($result->seconds ?? 0),
      '@items' => Words::items($result->succeeded ?? 0),
    ];
    [$type, $text] = match ($result->outcome ?? $otherwise) {
      Outcome::Failed, Outcome::Died => ['error', $this->t('The job did not succeed: @error', $values)],
      Outcome::Locked => ['warning', $this->t('The job, or a cron run without drucron, is running already.')],
      Outcome::Suspended => [
        'warning',
        $this->t('After @items the worker suspended its queue: @error', $values),
      ],
      Outcome::Unfinished => [
        'warning',
        $this->t('The job finished @items. Others keep asking to be requeued.', $values),
      ],
      Outcome::Empty => [
        'warning',
        $this->t('No item was ready. Those that wait after a failure or a delay can be retried on the page of the queue.'),
      ],
      Outcome::Succeeded => [
        'status',
        $result instanceof HookReport ? $this->t('The job ran in @took.', $values) : $this->t('The job finished @items in @took.', $values),
      ],
      default => ['warning', $this->t('The job finished nothing: it was stopped, or waits for its rate limit.')],
    };
    $this->messenger()->addMessage($text, $type);
  }

}
