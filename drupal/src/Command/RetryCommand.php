<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Console\TriageCommand;
use Drupal\drucron\Triage\Triage;
use Drupal\drucron\Triage\TriageResult;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputOption;

/**
 * Makes failing and set-aside items ready.
 */
#[AsCommand(name: 'drucron:retry', description: 'Make failing or set-aside items ready again.')]
final class RetryCommand extends TriageCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    parent::configure();
    $this->addOption('first', NULL, InputOption::VALUE_NONE, 'Also put them ahead of all other items');
  }

  /**
   * {@inheritdoc}
   */
  protected function apply(string $queue, array $choices, Input $input, Output $output, \Closure $advance): TriageResult {
    $triage = $this->get(Triage::class);
    return $input->flag('first') ? $triage->runFirst($queue, $choices, $advance) : $triage->retry($queue, $choices, $advance);
  }

}
