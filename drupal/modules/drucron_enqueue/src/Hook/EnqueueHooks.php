<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue\Hook;

use Drupal\Core\Hook\Attribute\Hook;
use Drupal\drucron_enqueue\GroupFinisher;
use Drupal\drucron_enqueue\Groups;
use Drupal\drucron_enqueue\Storage\Keys;
use Drupal\drucron_enqueue\Storage\QueueRows;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * The module's hooks.
 */
final class EnqueueHooks {

  /**
   * Gets services late: some need the queue workers, which one hook alters.
   */
  public function __construct(private readonly ContainerInterface $services) {}

  /**
   * Implements hook_cron().
   */
  #[Hook('cron')]
  public function cron(): void {
    $this->services->get(QueueRows::class)->ensureTable();
    $this->services->get(GroupFinisher::class)->catchUpLater();
    $this->services->get(GroupFinisher::class)->prune();
    $this->services->get(Keys::class)->prune($this->services->get('datetime.time')->getCurrentTime());
  }

  /**
   * Implements hook_queue_info_alter().
   *
   * The errands go last, so that a group's event comes in its last item's run.
   *
   * @phpstan-param array<string, mixed> $queues
   */
  #[Hook('queue_info_alter')]
  public function queueInfoAlter(array &$queues): void {
    $errands = array_intersect_key($queues, [Groups::QUEUE => TRUE]);
    $queues = array_diff_key($queues, $errands) + $errands;
  }

}
