<?php

declare(strict_types=1);

namespace Drupal\drucron_enqueue\Plugin\QueueWorker;

use Drupal\Core\Plugin\ContainerFactoryPluginInterface;
use Drupal\Core\Queue\Attribute\QueueWorker;
use Drupal\Core\Queue\QueueWorkerBase;
use Drupal\Core\StringTranslation\TranslatableMarkup;
use Drupal\drucron_enqueue\GroupFinisher;
use Drupal\drucron_enqueue\Groups;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Looks whether groups have ended, and dispatches their events.
 */
#[QueueWorker(
  id: Groups::QUEUE,
  title: new TranslatableMarkup('Final steps of groups'),
  // A group's final step belongs in the run of its last item.
  cron: ['time' => 30, 'follows_all' => TRUE],
)]
final class GroupErrands extends QueueWorkerBase implements ContainerFactoryPluginInterface {

  /**
   * Constructs the worker.
   *
   * @phpstan-param array<mixed> $configuration
   */
  public function __construct(array $configuration, string $id, mixed $definition, private readonly GroupFinisher $finisher) {
    parent::__construct($configuration, $id, $definition);
  }

  /**
   * {@inheritdoc}
   *
   * @phpstan-param array<mixed> $configuration
   */
  public static function create(ContainerInterface $container, array $configuration, $plugin_id, $plugin_definition): self {
    return new self($configuration, $plugin_id, $plugin_definition, $container->get(GroupFinisher::class));
  }

  /**
   * {@inheritdoc}
   */
  public function processItem($data): void {
    match (TRUE) {
      $data['announces'] => $this->finisher->announce($data['group']),
      $data['group'] === NULL => $this->finisher->endAll(),
      default => $this->finisher->end($data['group']),
    };
  }

}
