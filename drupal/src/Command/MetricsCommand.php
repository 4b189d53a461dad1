<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Status\Diagnosis;
use Drupal\drucron\Status\Metrics;
use Drupal\drucron\Status\StatusReader;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Output\OutputInterface;

/**
 * Prints the status for Prometheus.
 */
#[AsCommand(name: 'drucron:metrics', description: "Print metrics in Prometheus's text format.")]
final class MetricsCommand extends DrucronCommand {

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $status = $this->get(StatusReader::class)->read();
    $output->raw->write((new Metrics($status, $this->get(Diagnosis::class)->health($status)))->text(), FALSE, OutputInterface::OUTPUT_RAW);
    return self::SUCCESS;
  }

}
