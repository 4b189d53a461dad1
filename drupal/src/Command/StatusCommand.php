<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Status\Diagnosis;
use Drupal\drucron\Status\Finding;
use Drupal\drucron\Status\JobStatus;
use Drupal\drucron\Status\Process;
use Drupal\drucron\Status\QueueStatus;
use Drupal\drucron\Status\Section;
use Drupal\drucron\Status\Status;
use Drupal\drucron\Status\StatusReader;
use Drupal\drucron\Status\Words;
use Symfony\Component\Console\Attribute\AsCommand;

/**
 * Shows what cron is doing, and why it is not.
 */
#[AsCommand(name: 'drucron:status', description: 'Show what cron is doing, what is wrong, and what to do about it.')]
final class StatusCommand extends DrucronCommand {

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
    $status = $this->get(StatusReader::class)->read();
    $findings = $this->get(Diagnosis::class)->all($status);
    if ($output->isJson()) {
      $lists = ['jobs' => array_values($status->jobs), 'queues' => array_values($status->queues)];
      $facts = array_replace(get_object_vars($status), $lists, ['pauses' => (object) $status->pauses]);
      $output->json(['findings' => $findings] + array_diff_key($facts, ['sections' => 0]) + array_column($status->sections, 'entries', 'name'));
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
