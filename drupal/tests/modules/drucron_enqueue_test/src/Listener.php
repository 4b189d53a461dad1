<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue_test;

use Drupal\drucron_enqueue\Event\GroupFinishedEvent;
use Drupal\drucron_test\Script;
use Drupal\drucron_test\Stage;
use Symfony\Component\EventDispatcher\EventSubscriberInterface;

/**
 * Plays a group's context as a part, under the group's label.
 */
final class Listener implements EventSubscriberInterface {

  /**
   * {@inheritdoc}
   */
  public static function getSubscribedEvents(): array {
    return [GroupFinishedEvent::class => 'finished'];
  }

  /**
   * Notes the counts, if the part returns.
   */
  public function finished(GroupFinishedEvent $event): void {
    $stage = Stage::current();
    (new Script($stage, 'group', $event->label))->play($event->context);
    $counts = "$event->done done, $event->failed failed, $event->discarded discarded of $event->total";
    $stage->record('note', 'group', $event->label, "$event->label: $counts" . ($event->cancelled ? ', cancelled' : ''));
  }

}
