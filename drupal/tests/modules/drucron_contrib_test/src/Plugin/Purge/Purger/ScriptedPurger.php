<?php

declare(strict_types=1);

namespace Drupal\drucron_contrib_test\Plugin\Purge\Purger;

use Drupal\drucron_test\Script;
use Drupal\drucron_test\Stage;
use Drupal\purge\Plugin\Purge\Invalidation\InvalidationInterface;
use Drupal\purge\Plugin\Purge\Purger\PurgerBase;

/**
 * Plays the steps of the hook that is named as each tag.
 *
 * @PurgePurger(
 *   id = "scripted",
 *   label = "Scripted",
 *   description = "",
 *   cooldown_time = 0.0,
 *   multi_instance = FALSE,
 *   types = {"tag"},
 * )
 */
final class ScriptedPurger extends PurgerBase {

  /**
   * {@inheritdoc}
   */
  public function invalidate(array $invalidations): void {
    $stage = Stage::current();
    $stage->record('start', 'call to the CDN', (string) count($invalidations));
    if ($stage->isCued('refuse purge') || array_filter($invalidations, fn (InvalidationInterface $one): bool => $stage->isCued("refuse {$one->getExpression()}"))) {
      array_map(fn (InvalidationInterface $one) => $one->setState(InvalidationInterface::FAILED), $invalidations);
      return;
    }
    foreach ($invalidations as $invalidation) {
      (new Script($stage, 'purge', $invalidation->getExpression()))->play($stage->hook($invalidation->getExpression()));
      $invalidation->setState(InvalidationInterface::SUCCEEDED);
    }
  }

  /**
   * {@inheritdoc}
   */
  public function hasRuntimeMeasurement(): bool {
    return TRUE;
  }

}
