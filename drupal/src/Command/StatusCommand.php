<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Console\SitesCommand;
use Drupal\drucron\Status\Diagnosis;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\JobStatus;
use Drupal\drucron\Status\Process;
use Drupal\drucron\Status\QueueStatus;
use Drupal\drucron\Status\Section;
use Drupal\drucron\Status\Severity;
use Drupal\drucron\Status\SiteCheck;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\StatusReader;
use Drupal\drucron\Status\Words;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Shows what cron is doing, and why it is not.
 */
#[AsCommand(name: 'drucron:status', description: 'Show what cron is doing, what is wrong, and what to do about it.')]
final class StatusCommand extends SitesCommand {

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
    $status = $this->get(StatusReader::class)->read();
    $findings = $this->get(Diagnosis::class)->all($status);
    if ($output->isJson()) {
      $output->json(self::data($status, $findings));
      return self::SUCCESS;
    }
    $words = new Words($status);
    $output->table(
      ['Job', 'Schedule', 'Last outcome', 'Last run', 'Took', 'Next run'],
      array_map(fn (JobStatus $job): array => [$job->id, ...array_values($words->job($job))], $status->jobs),
    );
    self::queues($status, $output);
    foreach (array_filter($status->sections, fn (Section $section): bool => (bool) $section->rows) as $section) {
      $output->line();
      $output->table($section->headers, $section->rows);
    }

    // What matters most comes last, where a long list cannot scroll it away.
    $output->line();
    $output->line("Cron last ran: {$words->cronLast()}");
    $output->line("Lock: {$words->lock()}");
    if (!$status->processes) {
      $output->line('Running: nothing');
    }
    array_map(fn (Process $process) => self::process($process, $output), $status->processes);
    $shown = [];
    foreach (array_reverse($findings) as $finding) {
      self::finding($finding, $shown[$finding->remedy] ?? $finding->remedy, $output);
      $shown[$finding->remedy] ??= "As for \"$finding->title\", above.";
    }
    if (!$findings) {
      $output->line('Nothing is wrong.', 'green');
    }
    return self::SUCCESS;
  }

  /**
   * {@inheritdoc}
   */
  protected function answer(ContainerInterface $site, array $question): array {
    $check = new SiteCheck($site, TRUE);
    $status = $check->status;
    $count = fn (string $state): string => $status->queues ? number_format(array_sum(array_column($status->queues, $state))) : '';
    $running = count(array_filter($status->processes, fn (Process $process): bool => $process->isLive()));
    return [
      'rank' => ($check->findings[0] ?? NULL)?->severity->code() ?? 0,
      'stands' => (bool) array_intersect(array_column($check->findings, 'code'), SiteCheck::STANDSTILL),
      'cells' => [(new Words($status))->cronLast(), $running ?: '', $count('ready'), $count('aside')],
      'titles' => array_column($check->findings, 'title'),
      // As arrays, a thousand of these would not fit in memory.
      'json' => $question['json'] ? json_encode(self::data($status, $check->findings), JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR) : '',
    ];
  }

  /**
   * {@inheritdoc}
   */
  protected function performOnSites(Input $input, Output $output, string $appRoot, \Closure $sites): int {
    $answers = array_map(fn (array $answer): array => $answer['error'] === NULL ? $answer : $answer + [
      'rank' => 2,
      'stands' => TRUE,
      'cells' => ['', '', '', ''],
      'titles' => [$answer['error']],
      'json' => json_encode(['findings' => [Finding::unreadable($answer['error'])]]),
    ], $this->ask($appRoot, $sites(TRUE), $input, ['json' => $output->isJson()]));
    $output->isJson() ? self::sitesAsJson($answers, $output) : self::sites($answers, $output);
    return array_filter(array_column($answers, 'stands')) ? self::FAILURE : self::SUCCESS;
  }

  /**
   * A site's status for JSON.
   *
   * @phpstan-param list<\Drupal\drucron\Status\Finding> $findings
   * @phpstan-return array<string, mixed>
   */
  private static function data(Status $status, array $findings): array {
    $lists = ['jobs' => array_values($status->jobs), 'queues' => array_values($status->queues)];
    $facts = array_replace(get_object_vars($status), $lists, ['pauses' => (object) $status->pauses]);
    return ['findings' => $findings] + array_diff_key($facts, ['sections' => 0]) + array_column($status->sections, 'entries', 'name');
  }

  /**
   * Prints all statuses, with only one unpacked at a time.
   *
   * @phpstan-param array<array<string, mixed>> $answers
   */
  private static function sitesAsJson(array $answers, Output $output): void {
    $output->line('{"sites": [');
    foreach (array_values($answers) as $index => $answer) {
      $output->raw->write($index > 0 ? ',' : '');
      $output->json(array_slice($answer, 0, 4) + (array) json_decode($answer['json']));
    }
    $output->line(']}');
  }

  /**
   * Prints a row for each site, and then what is wrong, the worst last.
   *
   * @phpstan-param array<array<string, mixed>> $answers
   */
  private static function sites(array $answers, Output $output): void {
    $row = fn (array $site): array => [$site['site'], Severity::STATES[$site['rank']], $site['cron'], ...$site['cells']];
    $output->table(['Site', 'State', 'Cron', 'Last ran', 'Running', 'Ready', 'Aside'], array_map($row, $answers));
    $output->line();
    usort($answers, fn (array $a, array $b): int => $a['rank'] <=> $b['rank']);
    $names = [];
    foreach (array_filter($answers, fn (array $site): bool => (bool) $site['titles']) as $site) {
      $names[$site['rank']][implode('; ', $site['titles'])][] = $site['site'];
    }
    foreach ($names as $rank => $byText) {
      foreach ($byText as $text => $sites) {
        $output->line(implode(', ', $sites) . ": $text", Output::COLORS[Severity::STATES[$rank]] ?? NULL);
      }
    }
    $output->line($names ? 'For causes and remedies, run drucron:status on one site.' : 'Nothing is wrong.', $names ? NULL : 'green');
  }

  /**
   * Prints the queues, and why each has its store.
   */
  private static function queues(Status $status, Output $output): void {
    if (!$status->queues) {
      return;
    }
    $output->line();
    $output->table(
      ['Queue', 'Ready', 'Leased', 'Delayed', 'Aside', 'Oldest', 'Rate', 'Drained in', 'Store'],
      array_map(fn (QueueStatus $queue): array => [$queue->name, ...array_values(Words::queue($queue))], $status->queues),
    );
    array_map($output->line(...), (new Words($status))->stores());
  }

  /**
   * Prints what a process is in.
   */
  private static function process(Process $process, Output $output): void {
    $output->line(sprintf('%s: %s for %s, in %s (%s)', $process->isLive() ? 'Running' : 'Was running', $process->task(), Words::span($process->busyFor), $process->name(), Words::pulse($process)));
    if ($process->stack !== NULL) {
      $output->block('Stack, with ' . Words::memory((int) $process->memory) . " in use:\n$process->stack");
    }
  }

  /**
   * Prints a finding.
   */
  private static function finding(Finding $finding, string $remedy, Output $output): void {
    $output->line();
    $output->line(strtoupper($finding->severity->value) . ": $finding->title", Output::COLORS[$finding->severity->value]);
    $parts = [
      'Cause' => $finding->cause,
      'Remedy' => $remedy,
      'Run' => $finding->command,
      'Manual' => $finding->manual,
    ];
    foreach (array_filter($parts) as $label => $text) {
      $output->line(sprintf('  %-7s %s', "$label:", $text));
    }
  }

}
