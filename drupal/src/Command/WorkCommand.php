<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\Component\Utility\Bytes;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\JobCommand;
use Drupal\drucron\Console\Output;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\JobFinder;
use Drupal\drucron\Run\JobResult;
use Drupal\drucron\Run\JobRunner;
use Drupal\drucron\Run\Readiness;
use Drupal\drucron\Supervisor\Backlog;
use Drupal\drucron\Supervisor\Launcher;
use Drupal\drucron\Supervisor\Lookout;
use Drupal\drucron\Supervisor\Supervisor;
use Drupal\drucron\Supervisor\WorkerProcess;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputOption;
use Symfony\Component\HttpFoundation\RequestStack;

/**
 * Runs the supervisor.
 */
#[AsCommand(name: 'drucron:work', description: 'Stay resident: run jobs on their schedules, and work queues as items arrive.')]
final class WorkCommand extends JobCommand {

  public function __construct(
    Readiness $readiness,
    RequestStack $requests,
    private readonly JobFinder $finder,
    private readonly JobRunner $runner,
    private readonly Backlog $backlog,
    private readonly Launcher $launcher,
  ) {
    parent::__construct($readiness, $requests);
  }

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    parent::configure();
    $this->addOption('workers', NULL, InputOption::VALUE_REQUIRED, 'How many jobs can run at once', '2')
      ->addOption('queues', NULL, InputOption::VALUE_REQUIRED | InputOption::VALUE_IS_ARRAY, 'Work only these queues, separated by commas, even if they are off')
      ->addOption('no-hooks', NULL, InputOption::VALUE_NONE, 'Leave all jobs but the queues, and system.cron_last, to another process')
      ->addOption('memory-limit', NULL, InputOption::VALUE_REQUIRED, 'Replace a worker that has grown past this', (Launcher::DEFAULT_MEMORY_LIMIT >> 20) . 'M')
      ->setHelp('SIGTERM or Ctrl-C stops it after the hooks and items in hand. With -v it also logs queue work that went well.');
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $workers = (int) $input->integer('workers', 1, Launcher::MOST_WORKERS);
    $memoryLimit = (int) $input->read('memory-limit', self::bytes(...));
    $queues = $input->read('queues', fn (array $typed): ?array => $typed ? $this->finder->ids($typed, TRUE) : NULL);
    if (!$this->admit($input, $output, TRUE)) {
      return self::REFUSED;
    }
    $log = function (string|JobResult $news) use ($output): void {
      $isRoutine = $news instanceof JobResult && $news->stop !== NULL && $news->outcome === 'succeeded';
      if (!$isRoutine || $output->raw->isVerbose()) {
        $output->line(date('Y-m-d H:i:s ') . (is_string($news) ? $news : $news->describe()), !is_string($news) && $news->isFailure() ? 'red' : NULL);
      }
    };
    $hooks = !$input->flag('no-hooks');
    $log(sprintf('Working %s%s with %d worker%s.', $hooks ? 'the hooks and ' : '', implode(', ', $queues ?? ['all queues']), $workers, $workers > 1 ? 's' : ''));

    $refusal = (new Supervisor(new Lookout($this->backlog), $this->runner, $log, $queues, $hooks))
      ->run(fn (): WorkerProcess => $this->launcher->start($input->flag('force'), $memoryLimit), $workers);
    $refusal === NULL ? $log('Stopped.') : $output->error("Workers cannot run. $refusal");
    return $refusal === NULL ? self::SUCCESS : self::REFUSED;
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
