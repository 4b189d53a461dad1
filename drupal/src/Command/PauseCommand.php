<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Console\SitesCommand;
use Drupal\drucron\Duration;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Multisite\Site;
use Drupal\drucron\Status\HolderKind;
use Drupal\drucron\Status\Liveness;
use Drupal\drucron\Status\Process;
use Drupal\drucron\Status\Processes;
use Drupal\drucron\Triage\JobFinder;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Pauses jobs on all hosts.
 */
#[AsCommand(name: 'drucron:pause', description: 'Pause some jobs, or all, on every host, until drucron:resume.')]
final class PauseCommand extends SitesCommand {

  private const CORE_RUN = 'a cron run without drucron';

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    parent::configure();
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
    $timeout = (float) $input->seconds('timeout');
    ['jobs' => $jobs, 'text' => $text] = $this->pause($input->arguments('jobs'), self::span($input));
    $running = $input->flag('wait') ? self::await(fn (): array => $this->running($jobs), $timeout) : [];
    $output->isJson() ? $output->json(['paused' => $jobs ?: [Pauses::ALL], 'running' => $running]) : $output->line($text);
    if ($running) {
      $output->error(self::stillRuns($running, $timeout));
    }
    return $running ? self::FAILURE : self::SUCCESS;
  }

  /**
   * {@inheritdoc}
   */
  protected function answer(ContainerInterface $site, array $question): array {
    if (!$site->has(Pauses::class)) {
      $runs = $question['looks'] && !$site->get('lock')->lockMayBeAvailable('cron');
      return ['paused' => [], 'running' => $runs ? [self::CORE_RUN] : []];
    }
    if ($question['looks']) {
      return ['running' => $this->running($this->get(JobFinder::class)->ids($question['jobs']))];
    }
    ['jobs' => $jobs, 'text' => $text] = $this->pause($question['jobs'], $question['seconds']);
    return ['paused' => $jobs ?: [Pauses::ALL], 'running' => [], 'text' => $text, 'code' => self::SUCCESS];
  }

  /**
   * {@inheritdoc}
   */
  protected function performOnSites(Input $input, Output $output, string $appRoot, \Closure $sites): int {
    $timeout = (float) $input->seconds('timeout');
    $question = ['jobs' => $input->arguments('jobs'), 'seconds' => self::span($input), 'looks' => FALSE];
    $busy = $sites(TRUE);
    // All are paused before any is waited for.
    $answers = $this->ask($appRoot, $busy, $input, $question);
    $busy = array_filter($busy, fn (Site $site): bool => $answers[$site->name]['error'] === NULL);
    $look = function () use ($appRoot, $input, $question, &$answers, &$busy): array {
      $answers = array_replace_recursive(array_map(fn (array $answer): array => array_replace($answer, ['running' => []]), $answers), $this->ask($appRoot, $busy, $input, ['looks' => TRUE] + $question));
      return $busy = array_filter($busy, fn (Site $site): bool => (bool) $answers[$site->name]['running']);
    };
    foreach ($input->flag('wait') ? self::await($look, $timeout) : [] as $site) {
      $answers[$site->name]['text'] = self::stillRuns($answers[$site->name]['running'], $timeout);
      $answers[$site->name]['code'] = self::FAILURE;
    }
    return self::tell($answers, $output);
  }

  /**
   * The seconds of --for.
   */
  private static function span(Input $input): ?float {
    $seconds = $input->seconds('for');
    return $seconds !== NULL && $seconds < 1 ? throw new InvalidValueException('--for: It must be at least one second.') : $seconds;
  }

  /**
   * Pauses some jobs, or all.
   *
   * @phpstan-param list<string> $typed
   * @phpstan-return array{jobs: list<string>, text: string}
   */
  private function pause(array $typed, ?float $seconds): array {
    $jobs = $this->get(JobFinder::class)->ids($typed);
    array_map(fn (string $job) => $this->get(Pauses::class)->pause($job, $seconds), $jobs ?: [Pauses::ALL]);
    $text = 'Paused ' . (implode(', ', $jobs) ?: 'all jobs') . ($seconds === NULL ? '.' : ' for ' . Duration::format($seconds) . '.');
    $this->log($text);
    return ['jobs' => $jobs, 'text' => $text];
  }

  /**
   * Looks until nothing is found or the time is up, and gives the last find.
   *
   * @template T
   *
   * @phpstan-param \Closure(): array<T> $look
   * @phpstan-return array<T>
   */
  private static function await(\Closure $look, float $timeout): array {
    $deadline = microtime(TRUE) + $timeout;
    do {
      // Until then a process may start a job on what it had read before.
      usleep((int) (Pauses::LAG * 1.2e6));
      $found = $look();
    } while ($found && microtime(TRUE) < $deadline);
    return $found;
  }

  /**
   * What runs of some jobs, or of all.
   *
   * @phpstan-param list<string> $jobs
   * @phpstan-return list<string>
   */
  private function running(array $jobs): array {
    $processes = $this->get(Processes::class)->all();
    $busy = array_filter($processes, fn (Process $process): bool => $process->state !== Liveness::Dead && $process->job !== NULL && (!$jobs || in_array($process->job, $jobs, TRUE)));
    $running = array_map(fn (Process $process): string => "{$process->task()} in {$process->name()}", $busy);
    $holder = $jobs ? NULL : $this->get(Processes::class)->lockHolder($processes);
    return [...$running, ...($holder !== NULL && $holder->kind !== HolderKind::Drucron ? [self::CORE_RUN] : [])];
  }

  /**
   * Says what the wait has not seen the end of.
   *
   * @phpstan-param array<string> $running
   */
  private static function stillRuns(array $running, float $timeout): string {
    return 'After ' . Duration::format($timeout) . ' this still runs: ' . implode('; ', $running) . '.';
  }

}
