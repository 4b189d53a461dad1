<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Console\SitesCommand;
use Drupal\drucron\Status\Diagnosis;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\Metrics;
use Drupal\drucron\Status\SiteCheck;
use Drupal\drucron\Status\StatusReader;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Output\OutputInterface;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Prints the status for Prometheus.
 */
#[AsCommand(name: 'drucron:metrics', description: "Print metrics in Prometheus's text format.")]
final class MetricsCommand extends SitesCommand {

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $status = $this->get(StatusReader::class)->read();
    $output->raw->write((new Metrics($status, $this->get(Diagnosis::class)->health($status)))->text(), FALSE, OutputInterface::OUTPUT_RAW);
    return self::SUCCESS;
  }

  /**
   * {@inheritdoc}
   */
  protected function nameSite(string $name, Output $output): void {
    // A crontab would mail what goes to standard error.
    $output->line("# Site: $name");
  }

  /**
   * {@inheritdoc}
   */
  protected function answer(ContainerInterface $site, array $question): array {
    $check = new SiteCheck($site);
    return ['families' => (new Metrics($check->status, $check->findings))->families()];
  }

  /**
   * {@inheritdoc}
   */
  protected function performOnSites(Input $input, Output $output, string $appRoot, \Closure $sites): int {
    $answers = $this->ask($appRoot, $sites(TRUE), $input);
    $families = [];
    foreach ($answers as $answer) {
      if ($answer['error'] !== NULL) {
        $output->error("{$answer['site']}: {$answer['error']}");
      }
      foreach ($answer['families'] ?? (new Metrics(NULL, [Finding::unreadable($answer['error'])]))->families() as $header => $samples) {
        $families[$header][] = [$answer['site'], $samples];
      }
    }
    // All samples of a metric must stand together.
    foreach ($families as $header => $parts) {
      $output->raw->write([$header, ...array_map(fn (array $part): string => Metrics::ofSite(...$part), $parts)], FALSE, OutputInterface::OUTPUT_RAW);
    }
    return array_filter(array_column($answers, 'error')) ? self::FAILURE : self::SUCCESS;
  }

}
