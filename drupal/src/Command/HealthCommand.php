<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Status\Diagnosis;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\StatusReader;
use Drupal\drucron\Status\Words;
use Symfony\Component\Console\Attribute\AsCommand;

/**
 * A monitoring plugin.
 */
#[AsCommand(name: 'drucron:health', description: 'Check cron in one line, with the exit code 0 (OK), 1 (warning) or 2 (critical).')]
final class HealthCommand extends DrucronCommand {

  /**
   * What a monitor takes for "unknown".
   */
  public const INVALID = 3;

  private const MOST_NAMED = 3;

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addFormatOption();
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    try {
      $status = $this->get(StatusReader::class)->read();
      $findings = $this->get(Diagnosis::class)->health($status);
      $summary = self::summary($findings) ?? 'cron last ran ' . (new Words($status))->cronLast();
    }
    catch (\Throwable $e) {
      // Left to the console, it would exit with 1, which is only a warning.
      $findings = [Finding::unreadable($e)];
      $summary = self::summary($findings);
    }
    $code = ($findings[0] ?? NULL)?->severity->code() ?? 0;
    $state = ['ok', 'warning', 'critical'][$code];
    $output->isJson()
      ? $output->json(['status' => $state, 'summary' => $summary, 'findings' => $findings])
      // A monitor reads what follows a bar as performance data.
      : $output->line('DRUCRON ' . strtoupper($state) . ' - ' . strtr((string) $summary, '|', '/'));
    return $code;
  }

  /**
   * The worst finding with its cause and the next by name; NULL if all is OK.
   *
   * @phpstan-param list<\Drupal\drucron\Status\Finding> $findings
   */
  private static function summary(array $findings): ?string {
    $titles = array_column(array_filter($findings, fn (Finding $finding): bool => $finding->severity !== Severity::Notice), 'title');
    if (!$titles) {
      return NULL;
    }
    $others = array_slice($titles, 1, self::MOST_NAMED - 1);
    $others = count($titles) > self::MOST_NAMED ? [...$others, (count($titles) - self::MOST_NAMED) . ' more'] : $others;
    return "$titles[0]. {$findings[0]->cause}" . ($others ? ' Also: ' . implode('; ', $others) . '.' : '');
  }

}
