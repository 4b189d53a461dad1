<?php

declare(strict_types=1);

namespace Drupal\drucron\Command;

use Drucron\Outcome;
use Drupal\Core\Logger\LoggerChannelFactoryInterface;
use Drupal\drucron\Console\Input;
use Drupal\drucron\Console\JobCommand;
use Drupal\drucron\Console\Output;
use Drupal\drucron\Console\TerminalLog;
use Drupal\drucron\Duration;
use Drupal\drucron\History\JobLog;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Triage\ItemInspector;
use Drupal\drucron\Triage\QueueFinder;
use Drupal\drucron\Triage\Trial;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputOption;

/**
 * Runs one item in the foreground.
 */
#[AsCommand(name: 'drucron:try', description: 'Run one item in this process, with its output, log messages and trace.')]
final class TryCommand extends JobCommand {

  /**
   * {@inheritdoc}
   */
  protected function configure(): void {
    parent::configure();
    $this->addArgument('queue', InputArgument::REQUIRED, 'The queue, which may be paused or off')
      ->addArgument('id', InputArgument::REQUIRED, 'The item, which may be delayed or set aside')
      ->addOption('keep', NULL, InputOption::VALUE_NONE, 'Leave the item in its queue even if it succeeds')
      ->setHelp('Exit codes: 0 success, 1 the item did not succeed, 2 wrong input, 3 another process has the item or the queue, 4 refused.');
  }

  /**
   * {@inheritdoc}
   */
  protected function perform(Input $input, Output $output): int {
    $queue = $this->get(QueueFinder::class)->queue((string) $input->argument('queue'));
    $job = $this->get(JobRepository::class)->queues()[Job::QUEUE_PREFIX . $queue] ?? throw new InvalidValueException("$queue has no worker.");
    $id = trim((string) $input->argument('id'), " \t\r\n#,");
    $item = $this->get(ItemInspector::class)->inspect($queue, [$id])->current() ?? throw new InvalidValueException("$queue has no item \"$id\" that can be reached. drucron:find looks for items.");
    if ($item->stored() === NULL && !$item->isKept()) {
      throw new InvalidValueException('This backend can reach an item only once it is set aside, which the option max_attempts brings about.');
    }
    if (!$this->admit($input, $output)) {
      return self::REFUSED;
    }
    if ($item->held) {
      $output->error("A worker may have item $id in hand. Try again when its lease is over.");
      return self::LOCKED;
    }
    $this->get(LoggerChannelFactoryInterface::class)->addLogger(new TerminalLog($this->get(JobLog::class), $output));
    $report = $this->guard($output, NULL, fn () => $this->get(Trial::class)->run($job, $item, $input->flag('keep'), fn (\Throwable $e) => $output->block(self::trace($e), '')));
    $took = Duration::format($report->seconds);
    if ($report->succeeded > 0) {
      $output->line("Item $id succeeded in $took, and " . ($input->flag('keep') ? 'stays in the queue.' : 'has been deleted.'), 'green');
      return self::SUCCESS;
    }
    $output->error(match ($report->outcome) {
      Outcome::Locked => "Another process is working $queue. Pause the queue with drucron:pause, and try again.",
      Outcome::Empty => "Another process has taken item $id.",
      default => rtrim("Item $id did not succeed, and stays as it was. $report->error"),
    });
    return $report->outcome === Outcome::Locked || $report->outcome === Outcome::Empty ? self::LOCKED : self::FAILURE;
  }

  /**
   * An exception and its causes, without the arguments, which hold payloads.
   */
  private static function trace(\Throwable $error): string {
    $lines = [$error::class . ": {$error->getMessage()}", "  at {$error->getFile()}:{$error->getLine()}"];
    foreach ($error->getTrace() as $frame) {
      if (($frame['class'] ?? '') === Trial::class) {
        break;
      }
      $lines[] = '  in ' . ($frame['class'] ?? '') . ($frame['type'] ?? '') . "$frame[function]()" . (isset($frame['file'], $frame['line']) ? ", called at $frame[file]:$frame[line]" : '');
    }
    return implode("\n", $lines) . ($error->getPrevious() === NULL ? '' : "\nCaused by " . self::trace($error->getPrevious()));
  }

}
