<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Triage\ItemInspector;
use Drupal\drucron\Triage\QueueFinder;
use Drupal\drucron\Triage\TriageResult;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;

/**
 * What retrying and discarding share.
 */
abstract class TriageCommand extends DrucronCommand {

  /**
   * Deals with the items, or returns NULL if the operator would rather not.
   *
   * @phpstan-param array<int|string, string> $choices
   */
  abstract protected function apply(string $queue, array $choices, Input $input, Output $output, \Closure $advance): ?TriageResult;

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addArgument('target', InputArgument::REQUIRED | InputArgument::IS_ARRAY, 'A queue, a queue and item ids, or the ids of failed items')
      ->addOption('aside', NULL, InputOption::VALUE_NONE, 'Of a queue, only the set-aside items')
      ->addFormatOption()
      ->setHelp('A queue alone stands for its failing and set-aside items, never its healthy ones. An item that a worker may have in hand is left alone, and the exit code is then 1.');
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    [$queue, $named] = $this->get(QueueFinder::class)->target($input->arguments('target'));
    $choices = $this->get(ItemInspector::class)->choose($queue, $named ?: $this->get(ItemInspector::class)->failedIds($queue), !$named && $input->flag('aside'));
    if ($missing = array_diff($named, array_keys($choices))) {
      throw new InvalidValueException("$queue has no item " . implode(', ', $missing) . '. Nothing was changed.');
    }
    $bar = $output->bar(count($choices));
    $result = $this->apply($queue, $choices, $input, $output, $bar->advance(...));
    $bar->clear();
    if ($result === NULL) {
      return self::FAILURE;
    }
    $output->isJson() ? $output->json(['queue' => $queue] + get_object_vars($result)) : $output->line($result->summary());
    return $result->isComplete() ? self::SUCCESS : self::FAILURE;
  }

}
