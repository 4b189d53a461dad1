<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue\Plugin\QueueWorker;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Plugin\ContainerFactoryPluginInterface;
use Drupal\Core\Queue\Attribute\QueueWorker;
use Drupal\Core\Queue\DelayedRequeueException;
use Drupal\Core\Queue\QueueWorkerBase;
use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\drucron_enqueue\GroupFinisher;
use Drupal\drucron_enqueue\Groups;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Waits for the ends of groups, and dispatches their events.
 *
 * The waiting is for ends that no job's end shows: under core's cron, or after
 * an item was deleted by hand.
 */
#[QueueWorker(id: Groups::QUEUE, title: new TranslatableMarkup('Final steps of groups'), cron: ['time' => 30])]
final class GroupErrands extends QueueWorkerBase implements ContainerFactoryPluginInterface {

  /**
   * The seconds between two looks at a group; longer while an item is delayed.
   */
  private const SHORTEST_WAIT = 30;
  private const LONGEST_WAIT = 900;

  /**
   * Constructs the worker.
   *
   * @phpstan-param array<mixed> $configuration
   */
  public function __construct(array $configuration, string $id, mixed $definition, private readonly GroupFinisher $finisher, private readonly TimeInterface $time) {
    parent::__construct($configuration, $id, $definition);
  }

  /**
   * {@inheritdoc}
   *
   * @phpstan-param array<mixed> $configuration
   */
  public static function create(ContainerInterface $container, array $configuration, $plugin_id, $plugin_definition): self {
    return new self($configuration, $plugin_id, $plugin_definition, $container->get(GroupFinisher::class), $container->get('datetime.time'));
  }

  /**
   * {@inheritdoc}
   */
  public function processItem($data): void {
    if ($data['announces']) {
      $this->finisher->announce($data['group']);
    }
    elseif (($expire = $this->finisher->end($data['group'])) !== NULL) {
      throw new DelayedRequeueException(max(min($expire - $this->time->getCurrentTime(), self::LONGEST_WAIT), self::SHORTEST_WAIT));
    }
  }

}
