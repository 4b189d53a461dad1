<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drucron\Outcome;
use Drucron\StopReason;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\JobCommand;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Console\Progress;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Process\Dispatcher;
use Drupal\drucron\Process\Orders;
use Drupal\drucron\Run\QueueBuilder;
use Drupal\drucron\Run\QueueLimits;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\RunResult;
use Drupal\drucron\Run\Scope;
use Drupal\drucron\Triage\JobFinder;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;

/**
 * Works one queue until it is empty.
 */
#[AsCommand(name: 'drucron:drain', description: 'Work one queue or backlog until it is empty, as queue:run does.')]
final class DrainCommand extends JobCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    parent::configure();
    $this->addArgument('queue', InputArgument::REQUIRED, 'The queue or backlog, which need not be one that cron works')
      ->addOption('time-limit', NULL, InputOption::VALUE_REQUIRED, 'Start no item after this long, such as 50s or 5m')
      ->addOption('items-limit', NULL, InputOption::VALUE_REQUIRED, 'Stop after so many items have succeeded')
      ->addOption('lease-time', NULL, InputOption::VALUE_REQUIRED, "How long a claim lasts, if not the worker's cron time or else 30s")
      ->addFormatOption()
      ->setHelp('Exit codes: 0 success, 1 an item failed or the queue was suspended, 2 wrong input, 3 another process has the queue, 4 refused, 5 interrupted.');
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $job = $this->get(JobFinder::class)->queue((string) $input->argument('queue'));
    $lease = $input->seconds('lease-time');
    if ($lease !== NULL && $lease < 1) {
      throw new InvalidValueException('--lease-time: It must be at least one second.');
    }
    $limits = new QueueLimits(
      budget: $input->seconds('time-limit') ?: INF,
      lease: $lease === NULL ? NULL : (int) ceil($lease),
      items: $input->integer('items-limit', 0, PHP_INT_MAX) ?? 0,
    );
    if (!$this->admit($input, $output)) {
      return self::REFUSED;
    }
    // Counting a long queue takes a while, so only for a bar that is seen.
    $total = $output->errors->isDecorated() ? $this->get(QueueBuilder::class)->count($job) : 0;
    $progress = new Progress($output, min($total, $limits->items ?: $total), TRUE);
    $orders = new Orders(new RunRequest([$job->id], TRUE, Scope::Drain, limits: $limits, hooks: FALSE), $input->flag('force'));
    $report = $this->runJobs($output, $progress, fn (): RunResult => $this->get(Dispatcher::class)->command($orders, 1, $progress));
    $code = self::report($output, $report, TRUE);
    $result = array_column($report['jobs'], NULL, 'job')[$job->id] ?? ['outcome' => NULL];
    $isStuck = $result['outcome'] === Outcome::Unfinished->value && $result['stop_reason'] === StopReason::Drained->value;
    if ($isStuck) {
      $output->error($job->backlog !== NULL ? 'The backlog has items left, and its last batch did none of them.' : 'Items that keep asking to be requeued, without doing any work, are still in the queue.');
    }
    return $code === self::SUCCESS && ($isStuck || $result['outcome'] === Outcome::Suspended->value) ? self::FAILURE : $code;
  }

}
