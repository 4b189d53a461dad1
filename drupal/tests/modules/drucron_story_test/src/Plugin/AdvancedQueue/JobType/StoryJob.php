<?php

declare(strict_types=1);

namespace Drupal\drucron_story_test\Plugin\AdvancedQueue\JobType;

use Drupal\advancedqueue\Job;
use Drupal\advancedqueue\JobResult;
use Drupal\advancedqueue\Plugin\AdvancedQueue\JobType\JobTypeBase;
use Drupal\drucron_story_test\Service;

/**
 * Calls the story's service.
 *
 * @AdvancedQueueJobType(id = "story", label = "Story", max_retries = 3)
 */
final class StoryJob extends JobTypeBase {

  /**
   * {@inheritdoc}
   */
  public function process(Job $job): JobResult {
    return Service::call('advancedqueue', $job->getPayload()) ? JobResult::success() : JobResult::failure('Refused.');
  }

}
