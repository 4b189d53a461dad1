<?php

declare(strict_types=1);

namespace Drupal\drucron_backlogs\AdvancedQueue;

use Drupal\advancedqueue\Job;
use Drupal\advancedqueue\Plugin\AdvancedQueue\Backend\Database;
use Drupal\drucron_backlogs\Holdings;
use Drupal\drucron_backlogs\HookSharing;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * Advanced Queue's database backend, with regard for hooks and running jobs.
 */
final class Backend extends Database {

  /**
   * The seconds for which a running job's lease is renewed.
   */
  private const RENEWAL = 60;

  /**
   * The site's services. A private property would be lost in serialization.
   */
  protected ContainerInterface $services;

  /**
   * {@inheritdoc}
   */
  public static function create(ContainerInterface $container, array $configuration, $plugin_id, $plugin_definition): static {
    $backend = parent::create($container, $configuration, $plugin_id, $plugin_definition);
    $backend->services = $container;
    return $backend;
  }

  /**
   * {@inheritdoc}
   */
  public function enqueueJobs(array $jobs, $delay = 0): void {
    $this->services->get(HookSharing::class)->holdForHook(QueueBacklog::PREFIX . $this->queueId);
    parent::enqueueJobs($jobs, $delay);
  }

  /**
   * Frees the jobs of all queues whose lease is over, but none that is running.
   */
  public function cleanupQueue(): void {
    $holdings = $this->services->get(Holdings::class);
    $until = $this->time->getCurrentTime() + self::RENEWAL;
    foreach ($holdings->ofLiving(QueueBacklog::PREFIX) as [$job, $owner, [$id, $expires]]) {
      $renewal = $this->connection->update(self::TABLE)->fields(['expires' => $until])
        ->condition('job_id', $id)->condition('state', Job::STATE_PROCESSING)->condition('expires', $expires);
      if ($expires < $until - self::RENEWAL / 2 && $renewal->execute()) {
        $holdings->amend($job, $owner, [$id, $expires], [$id, $until]);
      }
    }
    parent::cleanupQueue();
  }

}
