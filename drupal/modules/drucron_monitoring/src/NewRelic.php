<?php

declare(strict_types=1);

namespace Drupal\drucron_monitoring;

use Drupal\Core\Logger\RfcLoggerTrait;
use Psr\Log\LoggerInterface;

/**
 * New Relic's agent. It is a logger to see the exceptions that jobs throw.
 */
final class NewRelic implements MonitorInterface, LoggerInterface {

  use RfcLoggerTrait;

  /**
   * What cron has logged during the open transaction, with its class and stack.
   */
  private ?\Throwable $thrown = NULL;

  /**
   * {@inheritdoc}
   */
  public function isPresent(): bool {
    return function_exists('newrelic_start_transaction');
  }

  /**
   * {@inheritdoc}
   */
  public function forgetProcess(): void {
    newrelic_end_transaction(TRUE);
  }

  /**
   * {@inheritdoc}
   */
  public function begin(string $job, float $age): void {
    $this->thrown = NULL;
    // The agent cannot nest them, so that of a web request ends here.
    newrelic_end_transaction();
    newrelic_start_transaction((string) ini_get('newrelic.appname'));
    newrelic_background_job();
    newrelic_name_transaction("drucron/$job");
    if ($age > 0) {
      // Nor can it start one in the past.
      newrelic_add_custom_parameter('drucron.seconds', $age);
    }
  }

  /**
   * {@inheritdoc}
   */
  public function end(?string $error): void {
    if ($error !== NULL) {
      newrelic_notice_error($this->thrown ?? $error);
    }
    newrelic_end_transaction();
  }

  /**
   * {@inheritdoc}
   *
   * @phpstan-param array<string, mixed> $context
   */
  public function log($level, string|\Stringable $message, array $context = []): void {
    if (($context['channel'] ?? '') === 'cron' && ($context['exception'] ?? NULL) instanceof \Throwable) {
      $this->thrown = $context['exception'];
    }
  }

}
