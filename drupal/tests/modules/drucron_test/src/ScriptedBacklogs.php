<?php

declare(strict_types=1);

namespace Drupal\drucron_test;

use Drupal\drucron\Backlog\BacklogSetInterface;

/**
 * After the cue "backlogs": backlog:test:a, which is parallel, and b.
 *
 * After the cue "naming backlog": backlog:test:c.
 */
final class ScriptedBacklogs implements BacklogSetInterface {

  /**
   * {@inheritdoc}
   */
  public function backlogs(): array {
    $stage = Stage::current();
    if ($stage->isCued('broken backlogs')) {
      throw new \LogicException('The backlogs cannot be listed.');
    }
    $names = $stage->isCued('backlogs') ? ['a' => 'a', 'b' => 'b'] : [];
    return array_map(fn (string $name) => new ScriptedBacklog($stage, $name), $names) + ($stage->isCued('naming backlog') ? ['c' => new NamingBacklog($stage)] : []);
  }

}
