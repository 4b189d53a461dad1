<?php

declare(strict_types=1);

namespace Drupal\bookshop;

use Drupal\drucron_enqueue\Enqueuer;

/**
 * The scheduled jobs that keep work coming.
 */
final class Shop {

  public function __construct(private readonly Enqueuer $enqueuer, private readonly SearchIndex $index) {}

  /**
   * Queues a mail and a parcel for each of a few orders.
   */
  public function fetchOrders(): void {
    usleep(random_int(300000, 900000));
    $orders = array_map(fn (int $order): array => ['order' => $order, 'to' => "customer$order@example.com"], range($first = random_int(10000, 99000), $first + random_int(2, 8)));
    $this->enqueuer->addAll('bookshop:mails', $orders);
    $this->enqueuer->addAll('bookshop:parcels', $orders);
  }

  /**
   * Imports the books as a group, and has them indexed anew.
   */
  public function importCatalogue(): void {
    $books = array_map(fn (int $nid): array => ['nid' => $nid], range(1, 2400));
    $this->enqueuer->addAll('bookshop:books', $books, group: $group = $this->enqueuer->group("Publishers' catalogue"));
    $group->close();
    $this->index->restart();
  }

}
