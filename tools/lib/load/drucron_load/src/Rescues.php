<?php

declare(strict_types=1);

namespace Drupal\drucron_load;

use Drupal\drucron\Event\JobEndedEvent;
use Symfony\Component\EventDispatcher\EventSubscriberInterface;

/**
 * Writes into the journal when a process is found dead.
 */
final class Rescues implements EventSubscriberInterface {

  /**
   * {@inheritdoc}
   */
  public static function getSubscribedEvents(): array {
    return [JobEndedEvent::class => 'note'];
  }

  /**
   * Notes the pid that the error names.
   */
  public function note(JobEndedEvent $event): void {
    if (Journal::isKept() && preg_match('/Process (\d+) on /', (string) $event->error, $match)) {
      Journal::write('R', $match[1]);
    }
  }

}
