<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\ItemTable;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Triage\ItemInspector;
use Drupal\drucron\Triage\QueueFinder;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;

/**
 * Lists failing and set-aside items, without their payloads.
 */
#[AsCommand(name: 'drucron:failed', description: 'List failing and set-aside items with their errors.')]
final class FailedCommand extends DrucronCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addArgument('queue', InputArgument::OPTIONAL, 'Only this queue or backlog')
      ->addOption('limit', NULL, InputOption::VALUE_REQUIRED, 'The most items of each queue', '50')
      ->addFormatOption();
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $limit = $input->integer('limit', 1, 100000);
    $typed = $input->argument('queue');
    $items = [];
    foreach ($typed === NULL ? $this->get(QueueFinder::class)->troubled() : [$this->get(QueueFinder::class)->queue($typed, TRUE)] as $queue) {
      foreach ($this->get(ItemInspector::class)->inspect($queue, $this->get(ItemInspector::class)->failedIds($queue)) as $index => $item) {
        if ($index === $limit) {
          $output->note("$queue has more than these $limit; raise --limit to see them.");
          break;
        }
        $items[] = $item;
      }
    }
    ItemTable::print($output, $items, 'No item is failing or set aside.');
    return self::SUCCESS;
  }

}
