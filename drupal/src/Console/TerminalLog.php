<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drupal\Core\Logger\RfcLoggerTrait;
use Drupal\Core\Logger\RfcLogLevel;
use Drupal\drucron\History\JobLog;
use Drush\Drush;
use Psr\Log\LoggerInterface;

/**
 * Prints what a job logs, as it does so.
 */
final class TerminalLog implements LoggerInterface {

  use RfcLoggerTrait;

  public function __construct(private readonly JobLog $jobLog, private readonly Output $output) {}

  /**
   * {@inheritdoc}
   *
   * @phpstan-param array<mixed> $context
   */
  public function log($level, string|\Stringable $message, array $context = []): void {
    // Drush prints notices and worse by itself.
    $isPrinted = $level <= RfcLogLevel::NOTICE && class_exists(Drush::class, FALSE) && Drush::hasContainer();
    if ($this->jobLog->job !== NULL && !$isPrinted) {
      $this->output->block(sprintf('[%s] %s: %s', RfcLogLevel::getLevels()[$level]->getUntranslatedString(), $context['channel'] ?? '', $this->jobLog->plain((string) $message, $context)), '');
    }
  }

}
