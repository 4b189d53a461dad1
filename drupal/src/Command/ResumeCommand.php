<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Triage\JobFinder;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;

/**
 * Ends pauses.
 */
#[AsCommand(name: 'drucron:resume', description: 'End the pause or suspension of some jobs, or the pause of all.')]
final class ResumeCommand extends DrucronCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addArgument('jobs', InputArgument::IS_ARRAY, 'Job ids, modules or queues; none to end the pause of all')
      ->addOption('all', NULL, InputOption::VALUE_NONE, 'Also end the pauses and suspensions of single jobs')
      ->addFormatOption()
      ->setHelp('A job that was paused by name stays paused when the pause of all ends, so that a deployment does not start it.');
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $jobs = $this->get(JobFinder::class)->ids($input->arguments('jobs'));
    $pauses = $this->get(Pauses::class);
    $before = $pauses->all() + $pauses->suspensions();
    array_map($pauses->resume(...), $input->flag('all') ? [NULL] : ($jobs ?: [Pauses::ALL]));
    $left = array_map(strval(...), array_keys($pauses->all() + $pauses->suspensions()));
    $ended = array_values(array_diff(array_keys($before), $left));
    $names = fn (array $ids): string => implode(', ', array_map(fn (string $id): string => $id === Pauses::ALL ? 'all jobs' : $id, $ids));
    if ($ended) {
      $this->log("Ended the pause of {$names($ended)}.");
    }
    $output->isJson()
      ? $output->json(['resumed' => $ended, 'paused' => $left])
      : $output->line(($ended ? "Ended the pause of {$names($ended)}." : 'There was no such pause.') . ($left ? " Still paused: {$names($left)}." : ''));
    return $jobs && in_array(Pauses::ALL, $left, TRUE) ? self::FAILURE : self::SUCCESS;
  }

}
