<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drucron\StartException;
use Drupal\drucron\Console\ForkedRun;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\JobCommand;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Console\Progress;
use Drupal\drucron\Console\SitesRun;
use Drupal\drucron\Process\Dispatcher;
use Drupal\drucron\Process\Launch;
use Drupal\drucron\Process\Orders;
use Drupal\drucron\Process\ProcessRunner;
use Drupal\drucron\Run\Readiness;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\RunResult;
use Drupal\drucron\Run\Scope;
use Drupal\drucron\Run\Selection;
use Drupal\drucron\Triage\JobFinder;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Runs what is due, or the named jobs.
 */
#[AsCommand(name: 'drucron:run', description: 'Run the jobs that are due, or the named jobs now.')]
final class RunCommand extends JobCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    parent::configure();
    $this->addArgument('jobs', InputArgument::IS_ARRAY, 'Job ids, modules or queues, to run even if they are off or not due')
      ->addOption('workers', NULL, InputOption::VALUE_REQUIRED, 'Run so many jobs side by side: 1, or with --sites so many sites: 2')
      ->addOption('time-limit', NULL, InputOption::VALUE_REQUIRED, 'Start no hook or item after this long, such as 50s or 5m')
      ->addOption('ok-if-skipped', NULL, InputOption::VALUE_NONE, 'Exit with 0 when cron is running elsewhere, or the site is in maintenance mode')
      ->addSitesOption()
      ->addFormatOption()
      ->setHelp('Exit codes: 0 success, 1 a job failed, 2 wrong input, 3 a lock is held, 4 refused, 5 interrupted.');
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $named = $this->get(JobFinder::class)->ids($input->arguments('jobs'));
    $workers = $input->integer('workers', 1, ProcessRunner::MOST_WORKERS) ?? 1;
    $request = new RunRequest($named ?: NULL, (bool) $named, $named ? Scope::Jobs : Scope::Cron, $input->seconds('time-limit') ?? 0);
    if (!$this->admit($input, $output)) {
      return $input->flag('ok-if-skipped') && $this->get(Readiness::class)->obstacle() === NULL && $this->get(Readiness::class)->inMaintenance() ? self::SUCCESS : self::REFUSED;
    }
    // This builds every job, so only for a bar that is seen.
    $progress = new Progress($output, $output->errors->isDecorated() ? count($this->get(Selection::class)->due($request)) : 0);
    $orders = new Orders($request, $input->flag('force'));
    $conclude = function (array $report) use ($input, $output, $named): int {
      $code = self::report($output, $report, (bool) $named);
      return $code === self::LOCKED && $input->flag('ok-if-skipped') ? self::SUCCESS : $code;
    };
    // A script that has called this command wants its Drupal back.
    $isWholeProcess = in_array($this->getName(), $_SERVER['argv'] ?? [], TRUE);
    $forked = new ForkedRun($this->get(ContainerInterface::class), $orders);
    if ($workers === 1 && $isWholeProcess && $forked->isPossible()) {
      $forked->run($output, $progress, $conclude);
      return self::SUCCESS;
    }
    return $conclude($this->runJobs($output, $progress, fn (): RunResult => $this->get(Dispatcher::class)->command($orders, $workers, $progress)));
  }

  /**
   * {@inheritdoc}
   */
  protected function performOnSites(Input $input, Output $output, string $appRoot, \Closure $sites): int {
    $workers = $input->integer('workers', 1, ProcessRunner::MOST_WORKERS) ?? 2;
    $run = new SitesRun(new Launch($appRoot), $input->arguments('jobs'), $input->flag('force'), $workers, $input->seconds('time-limit') ?? 0);
    try {
      $run->run($sites(TRUE));
    }
    catch (StartException $e) {
      $output->error($e->getMessage());
      return self::REFUSED;
    }
    return $run->report($output, $input->flag('ok-if-skipped'));
  }

}
