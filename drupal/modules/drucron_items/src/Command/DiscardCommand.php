<?php

declare(strict_types=1);

namespace Drupal\drucron_items\Command;

use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Status\Words;
use Drupal\drucron_items\Triage;
use Drupal\drucron_items\TriageCommand;
use Drupal\drucron_items\TriageResult;
use Symfony\Component\Console\Attribute\AsCommand;

/**
 * Deletes items: only those that were counted in its question.
 */
#[AsCommand(name: 'drucron:discard', description: 'Delete failing or set-aside items for good.')]
final class DiscardCommand extends TriageCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    parent::configure();
    $this->addYesOption();
  }

  /**
   * {@inheritdoc}
   */
  protected function apply(string $queue, array $choices, Input $input, Output $output, \Closure $advance): ?TriageResult {
    return !$choices || $output->confirm('Delete ' . Words::items(count($choices)) . " of $queue for good?") ? $this->get(Triage::class)->discard($queue, $choices, $advance) : NULL;
  }

}
