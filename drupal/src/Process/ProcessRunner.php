<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drucron\Supervisor;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Duration;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Run\Finish;
use Drupal\drucron\Run\HostFactory;
use Drupal\drucron\Run\JobResult;
use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\Rest;
use Drupal\drucron\Run\RunnerFactory;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\RunResult;
use Drupal\drucron\Run\Scope;

/**
 * Runs jobs in job processes, through the extension's supervisor.
 */
final class ProcessRunner {

  public const MOST_WORKERS = 256;
  public const DEFAULT_MEMORY_LIMIT = 256 << 20;

  public function __construct(
    private readonly RunnerFactory $runners,
    private readonly HostFactory $hosts,
    private readonly JobRunner $runner,
    private readonly Planner $planner,
    private readonly Launcher $launcher,
    private readonly Release $release,
    private readonly Finish $finish,
    private readonly ManualRuns $manualRuns,
    private readonly ConnectionKeeper $keeper,
  ) {}

  /**
   * Carries out a request, or what another process has left of it.
   *
   * @phpstan-param list<string> $first
   *
   * @throws \Drucron\StartException
   */
  public function run(Orders $orders, int $workers, ?\Closure $show = NULL, array $first = [], Rest $rest = new Rest()): RunResult {
    $request = $orders->request;
    // This also creates tables that are missing.
    $this->runner->rescue();
    $orders->release = $this->release->fingerprint();
    $supervisor = $this->supervisor(new SiteOverseer($orders, fn (): string => '', $show), $request, $workers, 0);
    $finish = $request->scope === Scope::Cron && !$rest->finished ? ($this->finish)(...) : NULL;
    return RunResult::of($supervisor->run($this->planner->run($request, $first, $rest), $finish, $request->timeLimit, $request->scope->lockMode()));
  }

  /**
   * Works until a signal comes.
   *
   * @throws \Drupal\drucron\Process\RefusalException
   */
  public function work(Orders $orders, int $workers, int $memoryLimit, \Closure $show, \Closure $tell): void {
    // A deployment may delete this release, so all that is needed loads now.
    array_map(class_exists(...), [JobResult::class, JobOutcome::class, Duration::class, RefusalException::class]);
    $revision = function (): string {
      try {
        return $this->keeper->persist(fn (): string => $this->release->revision($this->launcher->root()));
      }
      catch (\Throwable) {
        // Surveys do not depend on this process's connection.
        return (string) time();
      }
    };
    $this->supervisor(new SiteOverseer($orders, $revision, $show, $tell), $orders->request, $workers, $memoryLimit)->work();
    try {
      $orders->request->isForAll() && $this->manualRuns->noteSupervisor(FALSE);
    }
    catch (\Throwable) {
      // The note expires by itself.
    }
  }

  /**
   * A supervisor for this site.
   */
  private function supervisor(SiteOverseer $overseer, RunRequest $request, int $workers, int $memoryLimit): Supervisor {
    $runner = $this->runners->create($this->hosts->create($request), $request->scope);
    $plan = MemoryPlan::of($workers, ini_parse_quantity((string) ini_get('memory_limit')), MemoryPlan::cgroupLimit());
    if ($plan->workers < $workers) {
      $overseer->notice(sprintf("The container's memory limit has room for %d of the %d workers, at %d MB each.", $plan->workers, $workers, $plan->memoryLimit >> 20));
    }
    return new Supervisor($runner, $overseer, $this->launcher->forkServer($plan->memoryLimit), $plan->workers, $memoryLimit);
  }

}
