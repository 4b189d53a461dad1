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

  public function __construct(
    private readonly StatusReader $reader,
    private readonly Diagnosis $diagnosis,
  ) {
    parent::__construct();
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $status = $this->reader->read();
    $output->raw->write((new Metrics($status, $this->diagnosis->health($status)))->text(), FALSE, OutputInterface::OUTPUT_RAW);
    return self::SUCCESS;
  }

}
