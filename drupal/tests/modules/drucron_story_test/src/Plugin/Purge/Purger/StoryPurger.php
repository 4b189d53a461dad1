<?php

declare(strict_types=1);

namespace Drupal\drucron_story_test\Plugin\Purge\Purger;

use Drupal\drucron_story_test\Service;
use Drupal\purge\Plugin\Purge\Invalidation\InvalidationInterface;
use Drupal\purge\Plugin\Purge\Purger\PurgerBase;

/**
 * Calls the story's service once for all of the story's tags in a batch.
 *
 * @PurgePurger(
 *   id = "story",
 *   label = "Story",
 *   description = "",
 *   cooldown_time = 0.0,
 *   multi_instance = FALSE,
 *   types = {"tag"},
 * )
 */
final class StoryPurger extends PurgerBase {

  /**
   * {@inheritdoc}
   */
  public function invalidate(array $invalidations): void {
    $tags = array_values(preg_grep('/^at\d/', array_map(fn (InvalidationInterface $each) => $each->getExpression(), $invalidations)));
    $refused = $tags ? array_diff($tags, Service::call('purge', $tags) ?? []) : [];
    foreach ($invalidations as $each) {
      $each->setState(in_array($each->getExpression(), $refused, TRUE) ? InvalidationInterface::FAILED : InvalidationInterface::SUCCEEDED);
    }
  }

  /**
   * {@inheritdoc}
   */
  public function hasRuntimeMeasurement(): bool {
    return FALSE;
  }

  /**
   * {@inheritdoc}
   */
  public function getTimeHint(): float {
    return 0.2;
  }

}
