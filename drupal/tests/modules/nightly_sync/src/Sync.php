<?php

declare(strict_types=1);

namespace Drupal\nightly_sync;

use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\drucron_enqueue\Enqueuer;
use Drupal\drucron_enqueue\Event\GroupFinishedEvent;
use Drupal\drucron_enqueue\Group;
use GuzzleHttp\ClientInterface;
use Symfony\Component\EventDispatcher\EventSubscriberInterface;

/**
 * Starts the sync, and finishes it.
 */
final class Sync implements EventSubscriberInterface {

  public const API = 'https://shop.example/products';

  public function __construct(
    private readonly Enqueuer $enqueuer,
    private readonly ClientInterface $http,
    private readonly KeyValueFactoryInterface $keyValue,
  ) {}

  /**
   * Queues every product, but none that is waiting already.
   */
  public function start(): Group {
    $group = $this->enqueuer->group('Nightly sync', ['sync_started' => time()]);
    $this->enqueuer->addAll('nightly_sync', $this->ids(), key: fn (int $id) => $id, group: $group);
    $group->close();
    return $group;
  }

  /**
   * The ids of all products, read a page at a time.
   */
  private function ids(): \Generator {
    for ($url = self::API; $url !== NULL; $url = $page['next']) {
      $page = json_decode((string) $this->http->request('GET', $url)->getBody(), TRUE, flags: JSON_THROW_ON_ERROR);
      yield from $page['ids'];
    }
  }

  /**
   * {@inheritdoc}
   */
  public static function getSubscribedEvents(): array {
    return [GroupFinishedEvent::class => 'finish'];
  }

  /**
   * Deletes what the shop no longer has. The event comes for every group.
   */
  public function finish(GroupFinishedEvent $event): void {
    if (isset($event->context['sync_started']) && $event->allSucceeded()) {
      $products = $this->keyValue->get('products');
      $unseen = array_filter($products->getAll(), fn (array $product) => $product['seen'] < $event->context['sync_started']);
      $products->deleteMultiple(array_keys($unseen));
    }
  }

}
