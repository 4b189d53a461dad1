<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\Output;
use Drupal\drucron\Console\TriageCommand;
use Drupal\drucron\Triage\Triage;
use Drupal\drucron\Triage\TriageResult;
use Symfony\Component\Console\Attribute\AsCommand;

/**
 * Makes failing and set-aside items ready.
 */
#[AsCommand(name: 'drucron:retry', description: 'Make failing or set-aside items ready again.')]
final class RetryCommand extends TriageCommand {

  /**
   * {@inheritdoc}
   */
  protected function apply(string $queue, array $choices, Output $output, \Closure $advance): TriageResult {
    return $this->get(Triage::class)->retry($queue, $choices, $advance);
  }

}
