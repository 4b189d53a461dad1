<?php

declare(strict_types=1);

namespace Drupal\drucron_monitoring;

use Drupal\drucron\Event\ItemFailedEvent;
use Drupal\drucron\Event\JobEndedEvent;
use Drupal\drucron\Event\JobStartedEvent;
use Drupal\drucron\Event\ProcessTakenEvent;
use Symfony\Component\EventDispatcher\EventSubscriberInterface;

/**
 * Makes a transaction of each hook and of each turn of a queue.
 */
final class Transactions implements EventSubscriberInterface {

  /**
   * The monitors that the site has.
   *
   * @var array<\Drupal\drucron_monitoring\MonitorInterface>
   */
  private readonly array $monitors;

  /**
   * The job whose transaction is open.
   */
  private ?string $job = NULL;

  /**
   * The error of its turn that was reported last.
   */
  private ?string $reported = NULL;

  /**
   * Constructs the subscriber.
   *
   * @phpstan-param list<\Drupal\drucron_monitoring\MonitorInterface> $monitors
   */
  public function __construct(array $monitors) {
    $this->monitors = array_filter($monitors, fn (MonitorInterface $monitor): bool => $monitor->isPresent());
  }

  /**
   * {@inheritdoc}
   */
  public static function getSubscribedEvents(): array {
    return [
      ProcessTakenEvent::class => 'processTaken',
      JobStartedEvent::class => ['started', 1000],
      ItemFailedEvent::class => ['itemFailed', -1000],
      JobEndedEvent::class => ['ended', -1000],
    ];
  }

  /**
   * A supervisor is no transaction, nor is what a job process has inherited.
   */
  public function processTaken(): void {
    foreach ($this->monitors as $monitor) {
      $monitor->forgetProcess();
    }
  }

  /**
   * Opens the job's transaction.
   */
  public function started(JobStartedEvent $event): void {
    $this->reported = NULL;
    $this->begin($event->job);
  }

  /**
   * A transaction holds one error, so the rest of the turn gets a new one.
   */
  public function itemFailed(ItemFailedEvent $event): void {
    if ($event->job === $this->job) {
      $this->end($this->reported = $event->error);
      $this->begin($event->job);
    }
  }

  /**
   * Reports the open transaction, or a job whose own process could not.
   */
  public function ended(JobEndedEvent $event): void {
    $error = $event->outcome->isFailure() ? $event->error : NULL;
    if ($event->job === $this->job) {
      $this->end($error === $this->reported ? NULL : $error);
      return;
    }
    $interrupted = $this->job;
    $this->begin($event->job, $event->seconds);
    $this->end($error);
    if ($interrupted !== NULL) {
      $this->begin($interrupted);
    }
  }

  /**
   * Opens a transaction, in place of any that is open.
   */
  private function begin(string $job, float $age = 0): void {
    if ($this->job !== NULL) {
      $this->end(NULL);
    }
    $this->job = $job;
    foreach ($this->monitors as $monitor) {
      $monitor->begin($job, $age);
    }
  }

  /**
   * Reports the open transaction.
   */
  private function end(?string $error): void {
    $this->job = NULL;
    foreach ($this->monitors as $monitor) {
      $monitor->end($error);
    }
  }

}
