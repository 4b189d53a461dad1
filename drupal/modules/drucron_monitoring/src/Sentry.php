<?php

declare(strict_types=1);

namespace Drupal\drucron_monitoring;

use Psr\Log\LoggerInterface;
use Sentry\SentrySdk;
use Sentry\Tracing\Span;
use Sentry\Tracing\SpanStatus;
use Sentry\Tracing\TransactionContext;
use Sentry\Tracing\TransactionSource;

/**
 * Sentry, through the client that the Raven module's logger has set up.
 *
 * Raven sends the errors themselves, from the log, tied to the open trace.
 */
final class Sentry implements MonitorInterface {

  /**
   * The job's transaction.
   */
  private ?Span $open = NULL;

  /**
   * That of the request or the command around it.
   */
  private ?Span $outer = NULL;

  public function __construct(private readonly ?LoggerInterface $raven) {}

  /**
   * {@inheritdoc}
   */
  public function isPresent(): bool {
    return $this->raven !== NULL;
  }

  /**
   * {@inheritdoc}
   */
  public function forgetProcess(): void {
    SentrySdk::getCurrentHub()->getTransaction()?->setSampled(FALSE);
  }

  /**
   * {@inheritdoc}
   */
  public function begin(string $job, float $age): void {
    $context = new TransactionContext("drucron/$job");
    $context->setSource(TransactionSource::task());
    $context->setOp(str_starts_with($job, 'queue:') ? 'queue.process' : 'function');
    $context->setStartTimestamp(microtime(TRUE) - $age);
    $hub = SentrySdk::getCurrentHub();
    $this->outer = $hub->getSpan();
    $hub->setSpan($this->open = $hub->startTransaction($context));
  }

  /**
   * {@inheritdoc}
   */
  public function end(?string $error): void {
    $this->open?->setStatus($error === NULL ? SpanStatus::ok() : SpanStatus::internalError());
    $this->open?->setData($error === NULL ? [] : ['error' => $error]);
    $this->open?->finish();
    SentrySdk::getCurrentHub()->setSpan($this->outer);
  }

}
