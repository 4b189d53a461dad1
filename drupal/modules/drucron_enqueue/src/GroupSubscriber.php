<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue;

use Drupal\drucron\Event\DiscardingEvent;
use Drupal\drucron\Event\JobEndedEvent;
use Drupal\drucron\Job\Job;
use Drupal\drucron_enqueue\Storage\Members;
use Symfony\Component\DependencyInjection\ContainerInterface;
use Symfony\Component\EventDispatcher\EventSubscriberInterface;

/**
 * Keeps groups up to date with what happens to their items.
 */
final class GroupSubscriber implements EventSubscriberInterface {

  /**
   * Constructs it on every cron run, which should not load all that it needs.
   */
  public function __construct(private readonly ContainerInterface $services) {}

  /**
   * {@inheritdoc}
   */
  public static function getSubscribedEvents(): array {
    return [JobEndedEvent::class => 'jobEnded', DiscardingEvent::class => 'discarding'];
  }

  /**
   * Ends the groups whose last items a queue has just worked.
   */
  public function jobEnded(JobEndedEvent $event): void {
    if (Job::isQueue($event->job) && $event->job !== Job::QUEUE_PREFIX . Groups::QUEUE) {
      $this->services->get(GroupFinisher::class)->endAll();
    }
  }

  /**
   * Keeps discarded items from counting as done. They may be the last.
   */
  public function discarding(DiscardingEvent $event): void {
    foreach ($this->services->get(Members::class)->markDiscarded($event->queue, $event->items) as $id) {
      $this->services->get(Groups::class)->sendErrand($id, FALSE);
    }
  }

}
