<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\AdvancedQueue;

use Drupal\advancedqueue\Entity\QueueInterface;
use Drupal\drucron\Backlog\BacklogSetInterface;
use Drupal\drucron_backlogs\HookOverrides;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * The queues of Advanced Queue.
 */
final class AdvancedQueues implements BacklogSetInterface {

  public function __construct(private readonly ContainerInterface $services) {}

  /**
   * {@inheritdoc}
   *
   * @phpstan-return array<string, \Drupal\drucron_backlogs\AdvancedQueue\QueueBacklog>
   */
  public function backlogs(): array {
    $queues = $this->services->get('entity_type.manager')->getStorage('advancedqueue_queue')->loadMultiple();
    return array_map(fn (QueueInterface $queue): QueueBacklog => new QueueBacklog($this->services, $queue), $queues);
  }

  /**
   * Tidies the queues that jobs work, and runs the hook for the others.
   */
  public function runHook(\Closure $hook): void {
    $overrides = [];
    foreach ($this->backlogs() as $id => $backlog) {
      if ($backlog->belongsToJob()) {
        $backlog->queue->getBackend()->cleanupQueue();
        $overrides["advancedqueue.advancedqueue_queue.$id"] = ['processor' => QueueInterface::PROCESSOR_DAEMON];
      }
    }
    $this->services->get(HookOverrides::class)->during($hook, $overrides);
  }

}
