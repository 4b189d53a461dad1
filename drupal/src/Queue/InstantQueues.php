<?php

declare(strict_types=1);

namespace Drupal\drucron\Queue;

use Drupal\Core\Queue\Memory;
use Drupal\Core\Queue\QueueFactory;
use Drupal\Core\Queue\QueueInterface;
use Drupal\drucron\Database\Tables;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Job\Pauses;

/**
 * The queues as core's instant runner sees them, from Drupal 11.5.
 *
 * It knows none of drucron's limits, so a queue that has one looks empty. One
 * that is only off for want of a cron key does not, as it has no other runner.
 */
final class InstantQueues extends QueueFactory {

  public function __construct(
    private readonly QueueFactory $real,
    private readonly JobSettings $jobs,
    private readonly Pauses $pauses,
    private readonly Tables $tables,
  ) {}

  /**
   * {@inheritdoc}
   *
   * @phpstan-param string $name
   */
  public function get($name, $reliable = FALSE): QueueInterface {
    $options = $this->jobs->stored($job = Job::QUEUE_PREFIX . $name);
    $isOff = filter_var($options['enabled'] ?? TRUE, FILTER_VALIDATE_BOOL, FILTER_NULL_ON_FAILURE) === FALSE;
    $limits = ['schedule', 'rate', 'concurrency', 'unique', 'atomic'];
    $isLimited = array_filter(array_intersect_key($options, array_flip($limits)));
    $mustWait = $this->pauses->isPaused($job) || isset($this->pauses->suspensions()[$job]) || in_array($job, array_column($this->tables->owners(), 'job'), TRUE);
    return $isOff || $isLimited || $mustWait ? new Memory($name) : $this->real->get($name, $reliable);
  }

}
