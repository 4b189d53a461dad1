<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\ItemTable;
use Drupal\drucron\Console\Output;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Triage\ItemInspector;
use Drupal\drucron\Triage\ItemSearch;
use Drupal\drucron\Triage\QueueFinder;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;

/**
 * Lists the items that have some text, without their payloads.
 */
#[AsCommand(name: 'drucron:find', description: "Find a queue's items by text in their payload or error, or by id.")]
final class FindCommand extends DrucronCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addArgument('queue', InputArgument::REQUIRED, 'The queue')
      ->addArgument('text', InputArgument::REQUIRED | InputArgument::IS_ARRAY, 'The text, a key with its value such as "nid: 42", or an id')
      ->addOption('limit', NULL, InputOption::VALUE_REQUIRED, 'The most items', '50')
      ->addFormatOption()
      ->setHelp('The exit code is 1 if no item is found.');
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $queue = $this->get(QueueFinder::class)->queue((string) $input->argument('queue'));
    $text = trim(mb_scrub(implode(' ', $input->arguments('text'))));
    $limit = (int) $input->integer('limit', 1, 100000);
    $ids = $this->get(ItemSearch::class)->find($queue, $text !== '' ? $text : throw new InvalidValueException('The text is empty.'), $limit + 1);
    ItemTable::print($output, iterator_to_array($this->get(ItemInspector::class)->inspect($queue, array_slice($ids, 0, $limit)), FALSE), 'No item was found.');
    if (count($ids) > $limit) {
      $output->note("$queue has more than these $limit; raise --limit to see them.");
    }
    return $ids ? self::SUCCESS : self::FAILURE;
  }

}
