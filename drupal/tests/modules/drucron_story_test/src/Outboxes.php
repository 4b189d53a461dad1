<?php

declare(strict_types=1);

namespace Drupal\drucron_story_test;

use Drupal\drucron\Backlog\BacklogSetInterface;
use Drupal\drucron_test\Stage;

/**
 * The outboxes that have a story now.
 */
final class Outboxes implements BacklogSetInterface {

  /**
   * {@inheritdoc}
   */
  public function backlogs(): array {
    $outboxes = array_filter(Outbox::all(), fn (Outbox $outbox) => Stage::current()->hook("service $outbox->name"));
    return array_map(fn (Outbox $outbox) => new OutboxBacklog($outbox), $outboxes);
  }

}
