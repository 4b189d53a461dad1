<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drucron\Process;
use Drucron\StartException;
use Drupal\Component\Utility\Bytes;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\JobCommand;
use Drupal\drucron\Console\Journal;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Duration;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\HookPace;
use Drupal\drucron\Process\Launch;
use Drupal\drucron\Process\Orders;
use Drupal\drucron\Process\ProcessRunner;
use Drupal\drucron\Process\RefusalException;
use Drupal\drucron\Process\SitesWork;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\Scope;
use Drupal\drucron\Triage\JobFinder;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputOption;

/**
 * Runs the supervisor.
 */
#[AsCommand(name: 'drucron:work', description: 'Stay resident: run jobs on their schedules, and work queues as items arrive.')]
final class WorkCommand extends JobCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    parent::configure();
    $this->addOption('workers', NULL, InputOption::VALUE_REQUIRED, 'The most jobs that run at once', '2')
      ->addOption('queues', NULL, InputOption::VALUE_REQUIRED | InputOption::VALUE_IS_ARRAY, 'Work only these queues, separated by commas, even if they are off')
      ->addOption('no-hooks', NULL, InputOption::VALUE_NONE, 'Leave all jobs but the queues, and system.cron_last, to another process')
      ->addOption('memory-limit', NULL, InputOption::VALUE_REQUIRED, 'Replace a job process that has grown past this', (ProcessRunner::DEFAULT_MEMORY_LIMIT >> 20) . 'M')
      ->addSitesOption()
      ->setHelp('SIGTERM or Ctrl-C stops it after the hooks and items in hand. With -v it also logs queue work that went well.');
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $workers = (int) $input->integer('workers', 1, ProcessRunner::MOST_WORKERS);
    $memoryLimit = (int) $input->read('memory-limit', self::bytes(...));
    $queues = $input->read('queues', fn (array $typed): ?array => $typed ? $this->get(JobFinder::class)->ids($typed, TRUE) : NULL);
    if (PHP_OS_FAMILY !== 'Linux') {
      $output->error('drucron:work needs Linux. Use drucron:run here.');
      return self::REFUSED;
    }
    if (!$this->admit($input, $output, TRUE)) {
      return self::REFUSED;
    }
    $journal = new Journal($output);
    $request = new RunRequest($queues, scope: Scope::Resident, hooks: !$input->flag('no-hooks'));
    $journal->notice(sprintf('Working %s%s with up to %d worker%s.%s', $request->hooks ? 'the hooks and ' : '', implode(', ', $queues ?? ['all queues']), $workers, $workers > 1 ? 's' : '', $request->hooks ? $this->settlePace() : ''));
    self::stay($output, $journal, fn () => $this->get(ProcessRunner::class)->work(new Orders($request, $input->flag('force')), $workers, $memoryLimit, $journal));
  }

  /**
   * {@inheritdoc}
   */
  protected function performOnSites(Input $input, Output $output, string $appRoot, \Closure $sites): int {
    $workers = (int) $input->integer('workers', 1, ProcessRunner::MOST_WORKERS);
    $memoryLimit = (int) $input->read('memory-limit', self::bytes(...));
    if ($input->raw->getOption('queues')) {
      throw new InvalidValueException('--queues cannot go with --sites, as each site has its own.');
    }
    $count = count($sites(TRUE));
    $journal = new Journal($output);
    $journal->notice(sprintf('Working %d site%s with up to %d worker%s.', $count, $count > 1 ? 's' : '', $workers, $workers > 1 ? 's' : ''));
    $request = new RunRequest(scope: Scope::Resident, hooks: !$input->flag('no-hooks'));
    $work = new SitesWork(new Launch($appRoot), $sites, $request, $input->flag('force'), $journal);
    self::stay($output, $journal, fn () => $work->work($workers, $memoryLimit));
  }

  /**
   * Works until a signal comes, and ends the process.
   */
  private static function stay(Output $output, Journal $journal, \Closure $work): never {
    $code = self::SUCCESS;
    try {
      $work();
      $journal->notice('Stopped.');
    }
    catch (RefusalException | StartException $e) {
      $output->error("Workers cannot run. {$e->getMessage()}");
      $code = self::REFUSED;
    }
    // Drupal's shutdown would store old caches, and may find its code deleted.
    Process::end($code);
  }

  /**
   * Takes over the pace that cron had, and says when the hooks run.
   */
  private function settlePace(): string {
    $pace = $this->get(HookPace::class);
    $pace->learn();
    $wait = $pace->nextRound() - time();
    return " Hooks without a schedule: {$pace->text()}, next " . ($wait > 0 ? 'in ' . Duration::format($wait) : 'now') . '.';
  }

  /**
   * Reads a size such as 256M or 1.5 GB.
   */
  private static function bytes(mixed $typed): int {
    $text = InvalidValueException::unlessText($typed);
    if (!preg_match('/^\d{1,6}(\.\d+)? ?[mg](i?b)?$/Di', $text) || Bytes::toNumber($text) < 1 << 20) {
      throw new InvalidValueException("\"$text\" is not a size of 1M or more. Write it like 256M or 1G.");
    }
    return (int) Bytes::toNumber($text);
  }

}
