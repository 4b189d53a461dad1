<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drucron\RunStatus;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\JobCommand;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Console\Progress;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobFinder;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Run\JobResult;
use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\Readiness;
use Drupal\drucron\Run\Rotation;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\RunSummary;
use Drupal\drucron\Status\Process;
use Drupal\drucron\Status\Processes;
use Drupal\drucron\Supervisor\Launcher;
use Drupal\drucron\Supervisor\ParallelRun;
use Drupal\drucron\Supervisor\WorkerProcess;
use Drupal\drucron\Thresholds;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;
use Symfony\Component\HttpFoundation\RequestStack;

/**
 * Runs what is due, or the named jobs.
 */
#[AsCommand(name: 'drucron:run', description: 'Run the jobs that are due, or the named jobs now.')]
final class RunCommand extends JobCommand {

  public function __construct(
    Readiness $readiness,
    RequestStack $requests,
    private readonly JobFinder $finder,
    private readonly JobRunner $runner,
    private readonly Rotation $rotation,
    private readonly Launcher $launcher,
    private readonly Processes $processes,
    private readonly Thresholds $thresholds,
  ) {
    parent::__construct($readiness, $requests);
  }

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    parent::configure();
    $this->addArgument('jobs', InputArgument::IS_ARRAY, 'Job ids, modules or queues, to run even if they are off or not due')
      ->addOption('workers', NULL, InputOption::VALUE_REQUIRED, 'Run so many jobs side by side, each in a process of its own')
      ->addOption('time-limit', NULL, InputOption::VALUE_REQUIRED, 'Start no hook or item after this long, such as 50s or 5m')
      ->addFormatOption()
      ->setHelp('Exit codes: 0 success, 1 a job failed, 2 wrong input, 3 a lock is held, 4 refused, 5 interrupted.');
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $named = $this->finder->ids($input->arguments('jobs'));
    $workers = $input->integer('workers', 1, Launcher::MOST_WORKERS);
    $request = new RunRequest(
      jobs: $named ?: NULL,
      force: (bool) $named,
      whole: !$named,
      setCronLast: !$named,
      timeLimit: $input->seconds('time-limit') ?? 0,
    );
    if (!$this->admit($input, $output)) {
      return self::REFUSED;
    }
    $due = array_column($this->runner->due($request), 'id');
    $progress = new Progress($output, count($due));
    $execute = fn (RunRequest $part): RunSummary => $workers === NULL
      ? RunSummary::of($this->runner->run($part->with(observer: $progress)))
      : $this->runInWorkers($part, $workers, $input->flag('force'), $progress);

    return $this->runAndReport($output, $progress, function () use ($request, $execute, $due): RunSummary {
      $summary = $request->timeLimit > 0 ? $this->rotation->run($request, $execute) : $execute($request);
      if ($summary->status === RunStatus::Locked && $request->whole) {
        $beside = $execute($request->with(jobs: $this->besideOtherRun($request), whole: FALSE, setCronLast: FALSE));
        $summary->results = array_filter($beside->results + $summary->results, fn (JobResult $result): bool => $result->outcome !== 'not_reached');
      }
      elseif ($summary->status !== RunStatus::Completed) {
        $summary->add(...array_map(fn (string $job): JobResult => new JobResult($job, 'not_reached'), $summary->unreached($due)));
      }
      return $summary;
    }, (bool) $named);
  }

  /**
   * The jobs that must not wait for the run that has the lock.
   *
   * A hook without a schedule is left to that run unless it is slow, since
   * several hosts may have been triggered for the same turn.
   *
   * @return list<string>
   *   Their ids.
   */
  private function besideOtherRun(RunRequest $request): array {
    $slowAfter = $this->thresholds->seconds('slow_after');
    $isSlow = (bool) array_filter($this->processes->all(), fn (Process $process): bool => $process->holdsLock && $process->age >= $slowAfter);
    $jobs = array_filter($this->runner->due($request), fn (Job $job): bool => $isSlow || $job->schedule !== NULL || $job->kind === JobKind::Queue);
    return array_column($jobs, 'id');
  }

  /**
   * Has workers run the jobs, while this process holds the run's lock.
   */
  private function runInWorkers(RunRequest $request, int $workers, bool $force, Progress $progress): RunSummary {
    $summary = new RunSummary();
    $run = new ParallelRun($this->runner->due($request), $request, $progress->show(...));
    $start = fn (): WorkerProcess => $this->launcher->start($force, Launcher::DEFAULT_MEMORY_LIMIT);
    $status = $this->runner->run($request->with(timeLimit: 0, delegate: function () use ($run, $start, $workers, &$summary): RunStatus {
      $summary = $run->run($start, $workers);
      return $summary->status;
    }))->status;
    $summary->status = $status;
    if (in_array('died', array_column($summary->results, 'outcome'), TRUE)) {
      $this->runner->rescue();
    }
    return $summary;
  }

}
