<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Console\TriageCommand;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Triage\Triage;
use Drupal\drucron\Triage\TriageResult;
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
