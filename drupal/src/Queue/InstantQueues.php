<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Queue\Memory;
use Drupal\Core\Queue\QueueFactory;
use Drupal\Core\Queue\QueueInterface;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobSettings;

/**
 * The queues as core's instant runner sees them, from Drupal 11.5.
 *
 * One that was turned off, or has a schedule, looks empty. One that is only
 * off for want of a cron key does not: the instant runner may be its only one.
 */
final class InstantQueues extends QueueFactory {

  public function __construct(private readonly QueueFactory $real, private readonly JobSettings $jobs) {}

  /**
   * {@inheritdoc}
   *
   * @phpstan-param string $name
   */
  public function get($name, $reliable = FALSE): QueueInterface {
    $options = $this->jobs->stored(Job::QUEUE_PREFIX . $name);
    $isOff = filter_var($options['enabled'] ?? TRUE, FILTER_VALIDATE_BOOL, FILTER_NULL_ON_FAILURE) === FALSE;
    return $isOff || !empty($options['schedule']) ? new Memory($name) : $this->real->get($name, $reliable);
  }

}
