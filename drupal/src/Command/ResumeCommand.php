<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\Core\Database\Connection;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Console\SitesCommand;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Queue\Wake;
use Drupal\drucron\Triage\JobFinder;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Ends pauses.
 */
#[AsCommand(name: 'drucron:resume', description: 'End the pause or suspension of some jobs, or the pause of all.')]
final class ResumeCommand extends SitesCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    parent::configure();
    $this->addArgument('jobs', InputArgument::IS_ARRAY, 'Job ids, modules or queues; none to end the pause of all')
      ->addOption('all', NULL, InputOption::VALUE_NONE, 'Also end the pauses and suspensions of single jobs')
      ->addFormatOption()
      ->setHelp('A job that was paused by name stays paused when the pause of all ends, so that a deployment does not start it.');
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $result = $this->resume($input->arguments('jobs'), $input->flag('all'));
    $output->isJson() ? $output->json(array_slice($result, 0, 2)) : $output->line($result['text']);
    return $result['code'];
  }

  /**
   * {@inheritdoc}
   */
  protected function answer(ContainerInterface $site, array $question): array {
    return $site->has(Pauses::class) ? $this->resume($question['jobs'], $question['all']) : [];
  }

  /**
   * {@inheritdoc}
   */
  protected function performOnSites(Input $input, Output $output, string $appRoot, \Closure $sites): int {
    $question = ['jobs' => $input->arguments('jobs'), 'all' => $input->flag('all')];
    return self::tell($this->ask($appRoot, $sites(TRUE), $input, $question), $output);
  }

  /**
   * Ends the pauses.
   *
   * @phpstan-param list<string> $typed
   * @phpstan-return array{resumed: list<string>, paused: list<string>, text: string, code: int}
   */
  private function resume(array $typed, bool $all): array {
    $jobs = $this->get(JobFinder::class)->ids($typed);
    $pauses = $this->get(Pauses::class);
    $before = $pauses->all() + $pauses->suspensions();
    array_map($pauses->resume(...), $all ? [NULL] : ($jobs ?: [Pauses::ALL]));
    $left = array_map(strval(...), array_keys($pauses->all() + $pauses->suspensions()));
    $ended = array_values(array_diff(array_keys($before), $left));
    $names = fn (array $ids): string => implode(', ', array_map(fn (string $id): string => $id === Pauses::ALL ? 'all jobs' : $id, $ids));
    if ($ended) {
      $this->log("Ended the pause of {$names($ended)}.");
      Wake::supervisor($this->get(Connection::class), '');
    }
    return [
      'resumed' => $ended,
      'paused' => $left,
      'text' => ($ended ? "Ended the pause of {$names($ended)}." : 'There was no such pause.') . ($left ? " Still paused: {$names($left)}." : ''),
      'code' => $jobs && in_array(Pauses::ALL, $left, TRUE) ? self::FAILURE : self::SUCCESS,
    ];
  }

}
