<?php

declare(strict_types=1);

namespace Drupal\drucron_contrib_test\Plugin\AdvancedQueue\JobType;

use Drupal\advancedqueue\Job;
use Drupal\advancedqueue\JobResult;
use Drupal\advancedqueue\Plugin\AdvancedQueue\JobType\JobTypeBase;
use Drupal\drucron_test\Script;
use Drupal\drucron_test\Stage;

/**
 * Does what its payload says.
 *
 * @AdvancedQueueJobType(id = "scripted", label = "Scripted")
 */
final class ScriptedJob extends JobTypeBase {

  /**
   * {@inheritdoc}
   */
  public function process(Job $job): JobResult {
    (new Script(Stage::current(), 'advancedqueue', $job->getPayload()['id']))->play($job->getPayload());
    return isset($job->getPayload()['refused']) && !Stage::current()->isCued('mended') ? JobResult::failure('The service has refused.', 3, 0) : JobResult::success();
  }

}
