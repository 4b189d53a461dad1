<?php

declare(strict_types=1);

namespace Drupal\drucron_story_test;

use Drupal\drucron_test\Script;
use Drupal\drucron_test\Stage;

/**
 * Stands in for a backlog's mail server, CDN, search server or the like.
 */
final class Service {

  /**
   * What the faults do that end a call with no answer.
   */
  private const STEPS = ['throws' => 'throw', 'exit' => 'exit 1', 'fatal' => 'fatal', 'kill' => 'kill'];

  /**
   * Under a quota, the calls that it takes in a minute.
   */
  private const QUOTA = 2;

  /**
   * After so many calls its faults end, so that a storm of retries does too.
   */
  private const STORM = 400;

  /**
   * Gives the items that it has accepted, or NULL if it refuses the call.
   */
  public static function call(string $backlog, array $items): ?array {
    $stage = Stage::current();
    $script = new Script($stage, 'service', $backlog);
    $story = $stage->hook("service $backlog")['do'] ?? ['start' => 0, 'faults' => []];
    $now = time() - $story['start'];
    $calls = $stage->journal('call', $backlog);
    $faults = array_filter($story['faults'], fn (array $fault) => $now >= $fault['from'] && $now < $fault['until'] && count($calls) < self::STORM);
    $isLimited = count(array_filter($calls, fn (array $call) => $call['time'] > time() - 60)) >= self::QUOTA;

    foreach ($faults as ['kind' => $kind, 'item' => $item]) {
      $applies = $kind === 'outage' || ($kind === 'quota' ? $isLimited : in_array($item, $items, TRUE));
      if (!$applies) {
        continue;
      }
      if ($kind === 'slow') {
        // Advanced Queue's job outlasts its lease.
        $script->play(['do' => 'sleep ' . ($backlog === 'advancedqueue' ? 7 : 3)]);
      }
      elseif ($kind === 'skipped' && count($items) > 1) {
        $items = array_values(array_diff($items, [$item]));
      }
      else {
        $stage->record('call', $backlog, $kind, $items);
        $script->play(['do' => self::STEPS[$kind] ?? []]);
        return NULL;
      }
    }
    $stage->record('call', $backlog, 'accepted', $items);
    return $items;
  }

}
