<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Console\SitesCommand;
use Drupal\drucron\Status\Diagnosis;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\SiteCheck;
use Drupal\drucron\Status\StatusReader;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Text;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * A monitoring plugin.
 */
#[AsCommand(name: 'drucron:health', description: 'Check cron in one line, with the exit code 0 (OK), 1 (warning) or 2 (critical).')]
final class HealthCommand extends SitesCommand {

  /**
   * What a monitor takes for "unknown".
   */
  public const INVALID = 3;

  private const MOST_NAMED = 3;
  private const MOST_SITES_NAMED = 10;

  /**
   * What follows the summary where there are several sites.
   */
  private string $site = '';

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    parent::configure();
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
    return self::report($output, $code, $summary . $this->site, ['findings' => $findings]);
  }

  /**
   * {@inheritdoc}
   */
  protected function nameSite(string $name, Output $output): void {
    // A monitor takes one line.
    $this->site = " (site: $name)";
  }

  /**
   * {@inheritdoc}
   */
  protected function answer(ContainerInterface $site, array $question): array {
    $check = new SiteCheck($site);
    return self::verdict($check->findings, 'cron last ran ' . (new Words($check->status))->cronLast());
  }

  /**
   * {@inheritdoc}
   */
  protected function performOnSites(Input $input, Output $output, string $appRoot, \Closure $sites): int {
    $answers = array_map(
      fn (array $answer): array => $answer + ($answer['error'] === NULL ? [] : self::verdict([Finding::unreadable($answer['error'])])),
      $this->ask($appRoot, $sites(TRUE), $input),
    );
    $rank = fn (array $site): int => (int) array_search($site['status'], Severity::STATES, TRUE);
    usort($answers, fn (array $a, array $b): int => $rank($b) <=> $rank($a) ?: isset($b['error']) <=> isset($a['error']));

    $counts = array_count_values(array_column($answers, 'status')) + ['core' => count(array_keys(array_column($answers, 'cron'), 'core'))];
    $words = ['ok' => 'OK', 'core' => "with core's cron"];
    $parts = array_map(fn (string $state, int $count): string => number_format($count) . ' ' . ($words[$state] ?? $state), array_keys(array_filter($counts)), array_filter($counts));
    $summary = Text::formatPlural(count($answers), '1 site', '@count sites') . ': ' . implode(', ', $parts) . '.';
    $bad = array_filter($answers, fn (array $site): bool => $rank($site) > 0);
    $names = [];
    foreach (array_slice($bad, 0, self::MOST_SITES_NAMED) as $site) {
      $names[Words::brief($site['error'] ?? $site['findings'][0]['title'], 120)][] = $site['site'];
    }
    foreach ($names as $problem => $alike) {
      $summary .= ' ' . implode(', ', $alike) . ": $problem.";
    }
    $summary .= count($bad) > self::MOST_SITES_NAMED ? ' drucron:status names the other ' . number_format(count($bad) - self::MOST_SITES_NAMED) . '.' : '';
    return self::report($output, $rank($answers[0]), $summary, ['sites' => $answers]);
  }

  /**
   * What is said of one of many sites.
   *
   * @phpstan-param list<\Drupal\drucron\Status\Finding> $findings
   * @phpstan-return array<string, mixed>
   */
  private static function verdict(array $findings, string $ifOk = ''): array {
    return [
      'status' => Severity::STATES[($findings[0] ?? NULL)?->severity->code() ?? 0],
      'summary' => self::summary($findings) ?? $ifOk,
      'findings' => array_map(fn (Finding $finding): array => get_object_vars($finding), $findings),
    ];
  }

  /**
   * Prints the one line, or JSON with some details, and gives the code back.
   *
   * @phpstan-param array<string, mixed> $details
   */
  private static function report(Output $output, int $code, string $summary, array $details): int {
    $output->isJson()
      ? $output->json(['status' => Severity::STATES[$code], 'summary' => $summary] + $details)
      // A monitor reads what follows a bar as performance data.
      : $output->line('DRUCRON ' . strtoupper(Severity::STATES[$code]) . ' - ' . strtr($summary, '|', '/'));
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
