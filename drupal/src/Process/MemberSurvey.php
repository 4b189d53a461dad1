<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drupal\Core\DrupalKernelInterface;
use Drupal\drucron\Database\NativeConnection;
use Drupal\drucron\Job\HookPace;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Run\QueueBuilder;
use Drupal\drucron\Run\RunnerFactory;

/**
 * The survey of one of many sites, which leaves no process behind to count.
 */
final class MemberSurvey {

  public function __construct(
    private readonly Planner $planner,
    private readonly JobRepository $jobs,
    private readonly QueueBuilder $queues,
    private readonly RunnerFactory $runners,
    private readonly NativeConnection $native,
    private readonly HookPace $pace,
    private readonly DrupalKernelInterface $kernel,
  ) {}

  /**
   * The jobs, their counts, and how the supervisor can look for more.
   */
  public function take(Orders $orders, string $release): SurveyAnswer {
    $request = $orders->request;
    if ($orders->release === '' && $request->hooks) {
      $this->pace->learn();
    }
    $database = $this->native->get();
    $revision = $database === NULL ? '' : Vigil::revision($database);
    $survey = get_object_vars($this->planner->survey($request, $release));
    $jobs = $this->jobs->withItems();
    $times = [$survey['renewAt']];
    foreach ($survey['plans'] as &$plan) {
      $plan['native'] = $plan['native'] && $database !== NULL;
      $job = $plan['native'] ? NULL : $jobs[$plan['job']] ?? NULL;
      if ($job !== NULL) {
        try {
          // First, or what comes due between the two would be in neither.
          $times[] = $job->backlog?->nextDue();
          $plan['waiting'] = max($this->queues->count($job), 0);
        }
        catch (\Throwable) {
          // Its turn says what is wrong.
          $plan['waiting'] = 1;
        }
      }
    }
    unset($plan);
    return new SurveyAnswer(...[
      'settings' => get_object_vars($this->runners->create($this->runners->host($request), $request->scope)->settings),
      'connection' => $database === NULL ? NULL : $this->native->arguments(),
      'revision' => $revision,
      'folder' => $this->kernel->getSitePath(),
      'renewAt' => min([PHP_INT_MAX, ...array_filter($times)]),
    ] + $survey);
  }

}
