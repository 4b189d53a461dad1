<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Duration;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Status\HolderKind;
use Drupal\drucron\Status\Liveness;
use Drupal\drucron\Status\Process;
use Drupal\drucron\Status\Processes;
use Drupal\drucron\Triage\JobFinder;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;

/**
 * Pauses jobs on all hosts.
 */
#[AsCommand(name: 'drucron:pause', description: 'Pause some jobs, or all, on every host, until drucron:resume.')]
final class PauseCommand extends DrucronCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addArgument('jobs', InputArgument::IS_ARRAY, 'Job ids, modules or queues; none for all')
      ->addOption('for', NULL, InputOption::VALUE_REQUIRED, 'End the pause after this long, such as 30m')
      ->addOption('wait', NULL, InputOption::VALUE_NONE, 'Return only once none of them runs')
      ->addOption('timeout', NULL, InputOption::VALUE_REQUIRED, 'How long to wait before failing', '5m')
      ->addFormatOption()
      ->setHelp('The hook or item in hand is finished first. After a timeout the exit code is 1, and the pause stays.');
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $jobs = $this->get(JobFinder::class)->ids($input->arguments('jobs'));
    $seconds = $input->seconds('for');
    $timeout = (float) $input->seconds('timeout');
    if ($seconds !== NULL && $seconds < 1) {
      throw new InvalidValueException('--for: It must be at least one second.');
    }
    array_map(fn (string $job) => $this->get(Pauses::class)->pause($job, $seconds), $jobs ?: [Pauses::ALL]);
    $text = 'Paused ' . (implode(', ', $jobs) ?: 'all jobs') . ($seconds === NULL ? '.' : ' for ' . Duration::format($seconds) . '.');
    $this->log($text);

    $running = $input->flag('wait') ? $this->await($jobs, $timeout) : [];
    $output->isJson() ? $output->json(['paused' => $jobs ?: [Pauses::ALL], 'running' => $running]) : $output->line($text);
    if ($running) {
      $output->error('After ' . Duration::format($timeout) . ' this still runs: ' . implode('; ', $running) . '.');
    }
    return $running ? self::FAILURE : self::SUCCESS;
  }

  /**
   * Waits for some jobs, or for all, and says what still runs after that.
   *
   * @phpstan-param list<string> $jobs
   * @phpstan-return list<string>
   */
  private function await(array $jobs, float $timeout): array {
    $deadline = microtime(TRUE) + $timeout;
    do {
      // Until then a process may start a job on what it had read before.
      usleep((int) (Pauses::LAG * 1.2e6));
      $processes = $this->get(Processes::class)->all();
      $busy = array_filter($processes, fn (Process $process): bool => $process->state !== Liveness::Dead && $process->job !== NULL && (!$jobs || in_array($process->job, $jobs, TRUE)));
      $running = array_map(fn (Process $process): string => "{$process->task()} in {$process->name()}", $busy);
      $holder = $jobs ? NULL : $this->get(Processes::class)->lockHolder($processes);
      if ($holder !== NULL && $holder->kind !== HolderKind::Drucron) {
        $running[] = 'a cron run without drucron';
      }
    } while ($running && microtime(TRUE) < $deadline);
    return array_values($running);
  }

}
