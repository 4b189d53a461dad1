<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drupal\drucron\Console\DrucronCommand;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Status\HolderKind;
use Drupal\drucron\Status\Process;
use Drupal\drucron\Status\Processes;
use Drupal\drucron\Status\Unlocker;
use Drupal\drucron\Status\Words;
use Drupal\drucron\Triage\JobFinder;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;

/**
 * Frees the lock "cron" or a job's, unless its holder lives.
 */
#[AsCommand(name: 'drucron:unlock', description: "Free the locks and items of dead processes; a live one's only if forced.")]
final class UnlockCommand extends DrucronCommand {

  private const FORCE = ' With --force it is freed anyway, and its job may run twice at once.';

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    $this->addArgument('job', InputArgument::OPTIONAL, "This job's lock, in place of the cron lock")
      ->addOption('force', NULL, InputOption::VALUE_NONE, 'Also from a holder that lives, or may')
      ->addFormatOption();
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $typed = $input->argument('job');
    $job = $typed === NULL ? NULL : $this->get(JobFinder::class)->job($typed)->id;
    $holds = fn (Process $process): bool => $job === NULL ? $process->holdsLock : $process->job === $job;
    $before = $this->get(Processes::class)->all();
    $lock = $job === NULL ? $this->get(Processes::class)->lockHolder($before) : NULL;

    $force = $input->flag('force');
    $this->get(Unlocker::class)->free($force ? array_values(array_filter($before, $holds)) : [], $force && $lock?->kind === HolderKind::Stock ? $lock : NULL);

    $after = $this->get(Processes::class)->all();
    $freed = array_diff_key(array_column($before, NULL, 'id'), array_column($after, NULL, 'id'));
    $refusal = $this->refusal(array_values(array_filter($after, $holds)), $job === NULL ? $this->get(Processes::class)->lockHolder($after)?->kind : NULL);
    if ($output->isJson()) {
      $output->json(['free' => $refusal === NULL, 'freed' => array_values($freed), 'refusal' => $refusal]);
      return $refusal === NULL ? self::SUCCESS : self::FAILURE;
    }
    foreach ($freed as $process) {
      $output->line("Freed what {$process->name()} held ({$process->state->value}, in {$process->task()})." . ($process->isLive() ? ' It stops after its current hook or item.' : ''));
    }
    $refusal === NULL ? $output->line(($job === NULL ? 'The cron lock' : "The lock of $job") . ' is free.') : $output->error($refusal);
    return $refusal === NULL ? self::SUCCESS : self::FAILURE;
  }

  /**
   * Why the lock is not free, or NULL.
   *
   * @phpstan-param list<\Drupal\drucron\Status\Process> $holders
   */
  private function refusal(array $holders, ?HolderKind $kind): ?string {
    return match (TRUE) {
      $holders !== [] => sprintf('The lock is held by %s (%s), in %s.', $holders[0]->name(), Words::pulse($holders[0]), $holders[0]->task()) . self::FORCE,
      $kind === HolderKind::Stock => 'The lock is held by stock cron, and whether that still runs cannot be seen.' . self::FORCE,
      $kind === HolderKind::Service => "Stock cron holds the lock in the site's lock service, where only its holder can free it. It expires by itself.",
      default => NULL,
    };
  }

}
