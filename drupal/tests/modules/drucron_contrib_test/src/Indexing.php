<?php

declare(strict_types=1);

namespace Drupal\drucron_contrib_test;

use Drupal\drucron_test\Script;
use Drupal\drucron_test\Stage;
use Drupal\search_api\Event\IndexingItemsEvent;
use Drupal\search_api\Event\SearchApiEvents;
use Symfony\Component\EventDispatcher\EventSubscriberInterface;

/**
 * Plays the steps of the hook "index" for each node that is indexed.
 */
final class Indexing implements EventSubscriberInterface {

  /**
   * {@inheritdoc}
   */
  public static function getSubscribedEvents(): array {
    return [SearchApiEvents::INDEXING_ITEMS => 'play'];
  }

  /**
   * Plays the steps.
   */
  public function play(IndexingItemsEvent $event): void {
    $stage = Stage::current();
    $part = $stage->hook('index');
    foreach ($event->getItems() as $item) {
      $title = $item->getOriginalObject()->getValue()->label();
      (new Script($stage, 'index', "index $title"))->play($stage->hook("index $title") ?: $part);
    }
  }

}
