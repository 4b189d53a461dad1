<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Command;

use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Triage\JobFinder;
use Drupal\drucron_commands\Commands;
use Drupal\drucron_commands\Run\StepRecord;
use Drupal\drucron_commands\Run\StepRecords;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;

/**
 * Shows the steps of a command's run, with their output.
 */
#[AsCommand(name: 'drucron:output', description: "Show what the steps of a command's last run have printed.")]
final class OutputCommand extends DrucronCommand {

  /**
   * By step: how many of its bytes have been printed, or NULL once it is over.
   *
   * @var array<int, int|null>
   */
  private array $printed = [];

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addArgument('job', InputArgument::REQUIRED, 'The name or the job id of a command')
      ->addOption('follow', 'f', InputOption::VALUE_NONE, 'Go on printing until the run has ended')
      ->addOption('back', NULL, InputOption::VALUE_REQUIRED, 'So many runs before the last', '0')
      ->addFormatOption();
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $job = JobFinder::match((string) $input->argument('job'), array_keys($this->get(Commands::class)->all()), 'command');
    $records = $this->get(StepRecords::class);
    $run = $records->runs($job)[(int) $input->integer('back', 0, 100000)] ?? 0;
    $this->printed = [];
    if (!$output->isJson()) {
      $output->line($run === 0 ? 'No such run is recorded.' : "$job, " . date('Y-m-d H:i:s T', intdiv($run, 1000)), 'cyan');
    }
    do {
      $goesOn = $input->flag('follow') && $records->isUnderWay($job) && $run === ($records->runs($job)[0] ?? NULL);
      $steps = $records->ofRun($job, $run);
      foreach ($output->isJson() ? [] : $steps as $step) {
        $this->printNews($step, $goesOn && $step->code === NULL, $output);
      }
      usleep($goesOn ? 250000 : 0);
    } while ($goesOn);
    if ($output->isJson()) {
      $output->json($steps);
    }
    return self::SUCCESS;
  }

  /**
   * Prints what is new of a step. While more is to come, only whole lines.
   */
  private function printNews(StepRecord $step, bool $hasMore, Output $output): void {
    if (!array_key_exists($step->step, $this->printed)) {
      $output->block($step->line, '$ ');
      $this->printed[$step->step] = 0;
    }
    $from = $this->printed[$step->step];
    if ($from === NULL) {
      return;
    }
    $until = $step->bytes - ($hasMore ? strcspn(strrev($step->output), "\r\n") : 0);
    if ($until > $from) {
      $output->block($step->text($from, $until));
    }
    $this->printed[$step->step] = $hasMore ? max($until, $from) : NULL;
    if (!$hasMore) {
      $output->line($step->summary(), 'cyan');
    }
  }

}
