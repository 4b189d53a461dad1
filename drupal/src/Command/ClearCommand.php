<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Triage\QueueClearer;
use Drupal\drucron\Triage\QueueFinder;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;

/**
 * Empties a queue: of no more than was counted in its question.
 */
#[AsCommand(name: 'drucron:clear', description: 'Delete all items of a queue for good, also delayed and set-aside ones.')]
final class ClearCommand extends DrucronCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addArgument('queue', InputArgument::REQUIRED, 'The queue, whose module may be gone')
      ->addYesOption()
      ->addFormatOption()
      ->setHelp('It leaves items that arrive after its question. It also leaves those that a process holds, and the exit code is then 1.');
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $queue = $this->get(QueueFinder::class)->queue((string) $input->argument('queue'));
    $extent = $this->get(QueueClearer::class)->measure($queue);
    if ($extent->total() > 0 && !$output->confirm('Delete ' . Words::items($extent->total()) . " of $queue for good?")) {
      return self::FAILURE;
    }
    $bar = $output->bar($extent->total());
    $result = $this->get(QueueClearer::class)->clear($queue, $extent, $bar->advance(...));
    $bar->clear();
    $output->isJson() ? $output->json(['queue' => $queue] + get_object_vars($result)) : $output->line($result->summary());
    return $result->isComplete() ? self::SUCCESS : self::FAILURE;
  }

}
