<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Event\JobEndedEvent;
use Drupal\drucron\Job\Backoff;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobOptions;
use Drupal\drucron\Job\JobOutcome;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Schedule\Retries;
use Drupal\drucron\Thresholds;
use Symfony\Component\EventDispatcher\EventSubscriberInterface;

/**
 * Decides whether a scheduled job runs again before its next time.
 */
final class RetryPolicy implements EventSubscriberInterface {

  public function __construct(
    private readonly JobRepository $jobs,
    private readonly Retries $retries,
    private readonly Thresholds $thresholds,
    private readonly ConnectionKeeper $keeper,
  ) {}

  /**
   * {@inheritdoc}
   */
  public static function getSubscribedEvents(): array {
    return [JobEndedEvent::class => 'ended'];
  }

  /**
   * A job has ended. A queue's attempts are its items'.
   */
  public function ended(JobEndedEvent $event): void {
    $isInterrupted = $event->outcome === JobOutcome::Interrupted;
    $job = ($isInterrupted || $event->outcome->isFailure()) && !Job::hasItems($event->job) ? $this->jobs->find($event->job) : NULL;
    if ($job?->schedule !== NULL && $job->isActive()) {
      $this->keeper->retrying(fn () => $isInterrupted
        ? $this->retries->runAgain($job->id)
        : $this->retries->noteFailure($job->id, fn (int $failures): ?int => $this->wait($job->options, $failures)));
    }
  }

  /**
   * The seconds before the next attempt, or NULL if there is none.
   */
  private function wait(JobOptions $options, int $failures): ?int {
    $waits = Backoff::waits($options->backoff);
    if ($options->maxAttempts > 0 ? $failures >= $options->maxAttempts : !$waits) {
      return NULL;
    }
    $doubled = $this->thresholds->seconds('backoff_start') * 2 ** min($failures - 1, 30);
    return $waits[min($failures, count($waits)) - 1] ?? (int) min($doubled, $this->thresholds->seconds('backoff_max'));
  }

}
