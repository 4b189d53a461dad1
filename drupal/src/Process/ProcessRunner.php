<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drucron\Connection;
use Drucron\Database;
use Drucron\Supervisor;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Event\Events;
use Drupal\drucron\Event\ProcessTakenEvent;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\ObserverInterface;
use Drupal\drucron\Run\RunnerFactory;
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
    private readonly JobRunner $runner,
    private readonly Planner $planner,
    private readonly Launcher $launcher,
    private readonly Release $release,
    private readonly ManualRuns $manualRuns,
    private readonly ConnectionKeeper $keeper,
    private readonly Events $events,
  ) {}

  /**
   * Carries out a request, or in a takeover what is left of it.
   *
   * @phpstan-param list<string> $first
   *
   * @throws \Drucron\StartException
   */
  public function run(Orders $orders, int $workers, ?ObserverInterface $observer = NULL, array $first = []): RunResult {
    $this->events->dispatch(new ProcessTakenEvent());
    $request = $orders->request;
    // This also creates tables that are missing.
    $this->runner->rescue();
    $orders->release = $this->release->fingerprint();
    $host = $this->runners->host($request);
    $overseer = new SiteOverseer($this->launcher->site(), $orders, fn (): string => '', $observer);
    $supervisor = new Supervisor($this->runners->create($host, $request->scope), $overseer, $this->launcher->command(), $workers);
    $finish = $request->scope === Scope::Cron ? $host->finish(...) : NULL;
    return RunResult::of($supervisor->run($this->planner->run($request, $first), $finish, $request->timeLimit, $request->scope->lockMode()));
  }

  /**
   * Works until a signal comes.
   *
   * @throws \Drupal\drucron\Process\RefusalException
   * @throws \Drucron\StartException
   */
  public function work(Orders $orders, int $workers, int $memoryLimit, ObserverInterface $observer): void {
    $this->events->dispatch(new ProcessTakenEvent());
    // A deployment may delete this release, so all that is needed loads now.
    class_exists(RefusalException::class);
    $script = $this->launcher->script();
    $misses = 0;
    $runner = $this->runners->create($this->runners->host($orders->request), $orders->request->scope);
    $read = $this->revisionReader($runner->database);
    $revision = function () use ($script, $read, &$misses): string {
      clearstatcache(TRUE);
      // A link to the current release may be missing for a moment.
      if (($misses = is_file($script) ? 0 : $misses + 1) > 3) {
        throw new RefusalException("$script has been deleted. Start the command again from the current release.");
      }
      try {
        return $read();
      }
      catch (\Throwable) {
        // Surveys do not depend on this process's connection.
        return (string) time();
      }
    };
    (new Supervisor($runner, new SiteOverseer($this->launcher->site(), $orders, $revision, $observer), $this->launcher->command(), $workers, $memoryLimit))->work();
    try {
      clearstatcache(TRUE);
      // Without the release, loading its classes is an error that is logged.
      if ($orders->request->hooks && is_file(__FILE__) && is_file((string) (new \ReflectionClass(\Drupal::class))->getFileName())) {
        $this->keeper->retrying(fn () => $this->manualRuns->noteSupervisor(FALSE, $orders->request->isForAll()));
      }
    }
    catch (\Throwable) {
      // The note expires by itself.
    }
  }

  /**
   * Reads the site's revision, if it can without keeping Drupal's connection.
   *
   * @phpstan-return \Closure(): string
   */
  private function revisionReader(Database $database): \Closure {
    $root = $this->launcher->root();
    if (!$database instanceof Connection || !$this->release->isInTables()) {
      return fn (): string => $this->keeper->retrying(fn (): string => $this->release->revision($root));
    }
    $folder = $this->launcher->site()['path'];
    return function () use ($database, $root, $folder): string {
      $this->keeper->hangUp();
      return md5(Release::revisionOfFiles($root, $folder) . Vigil::revision($database));
    };
  }

}
