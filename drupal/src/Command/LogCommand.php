<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\Core\Logger\RfcLogLevel;
use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Duration;
use Drupal\drucron\Status\Entry;
use Drupal\drucron\Status\History;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Triage\JobFinder;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;

/**
 * Shows the history of one job or of all.
 */
#[AsCommand(name: 'drucron:log', description: 'Show recent runs, and for one job its errors and messages.')]
final class LogCommand extends DrucronCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addArgument('job', InputArgument::OPTIONAL, 'A job id, a module or a queue')
      ->addOption('limit', NULL, InputOption::VALUE_REQUIRED, 'How many runs', '20')
      ->addFormatOption();
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $typed = $input->argument('job');
    $job = $typed === NULL ? NULL : $this->get(JobFinder::class)->job($typed)->id;
    $runs = $this->get(History::class)->recent($job, (int) $input->integer('limit', 1, 10000));
    if ($output->isJson()) {
      $output->json($runs);
      return self::SUCCESS;
    }
    if (!$runs) {
      $output->line('No run is recorded. A queue that is found empty leaves no entry.');
      return self::SUCCESS;
    }
    // The newest last, where the eye is in a terminal.
    $runs = array_reverse($runs);
    $output->table(['Started', 'Job', 'Outcome', 'Took', 'Items', 'Memory', 'Host', 'Error'], array_map(fn (Entry $run): array => [
      self::started($run),
      $run->job,
      $run->verdict(),
      Duration::format($run->seconds),
      Words::itemsOf($run),
      Words::memory($run->memory),
      $run->host,
      Words::brief($run->error, 60),
    ], $runs));
    foreach ($job === NULL ? [] : $runs as $run) {
      self::details($run, $output);
    }
    return self::SUCCESS;
  }

  /**
   * Prints what does not fit in a run's row.
   */
  private static function details(Entry $run, Output $output): void {
    if ($run->error === NULL && $run->stack === NULL && !$run->messages) {
      return;
    }
    $output->line();
    $output->line(self::started($run), 'cyan');
    if ($run->error !== NULL) {
      $output->block("Error: $run->error");
    }
    if ($run->stack !== NULL) {
      $output->block("Slow at:\n$run->stack");
    }
    foreach ($run->messages as $message) {
      $output->block(sprintf('[%s] %s: %s', RfcLogLevel::getLevels()[$message['level']] ?? $message['level'], $message['channel'], $message['text']));
    }
  }

  /**
   * When a run started, in the site's time zone.
   */
  private static function started(Entry $run): string {
    return date('Y-m-d H:i:s T', (int) $run->started);
  }

}
