<?php

declare(strict_types=1);

namespace Drucron\Tests\System\Stories;

/**
 * How a story has ended on one site.
 */
final class Outcome {

  public function __construct(
    // How often the service has accepted each item.
    public readonly array $done,
    // The items of each call that it has refused.
    public readonly array $refused,
    // What failures have cost, by kind.
    public readonly array $costs,
    // By command.
    public readonly array $exitCodes,
    // The service's calls and the log, for whoever reads a finding.
    public readonly string $trace,
  ) {}

  /**
   * In what ways this is worse than the outcome under core's cron.
   */
  public function worseThan(self $core, Story $story): array {
    $findings = [];
    if ($undone = array_diff_key($core->done, $this->done)) {
      $findings[] = 'not done: ' . implode(', ', array_keys($undone));
    }
    // What core had yet to index when the tracker was reset, it indexes once.
    $most = 1 + count(preg_grep('/reset-tracker/', array_keys($this->exitCodes)));
    if ($twice = array_filter(array_keys($core->done, 1), fn (string $item) => ($this->done[$item] ?? 0) > $most)) {
      $findings[] = 'done twice: ' . implode(', ', $twice);
    }
    // Core pays no more for an item that it has given up on.
    $saved = array_keys(array_diff_key($this->done, $core->done));
    $worthwhile = count(array_filter($this->refused, fn (array $items) => !array_diff($items, $saved)));
    foreach ($story->sparesCore() ? [] : $this->costs as $kind => $cost) {
      // Core can miss a fault by luck, and twice nothing allows no first try.
      if ($cost - $worthwhile > 2 * max($core->costs[$kind], $story->troubledRuns())) {
        $findings[] = "$kind: $cost, against core's {$core->costs[$kind]}";
      }
    }
    // A command that finds its work done cannot fail at it.
    foreach (array_filter(array_diff_assoc($this->exitCodes, $core->exitCodes)) as $command => $code) {
      $findings[] = "exit code of $command: $code, against core's {$core->exitCodes[$command]}";
    }
    return $findings;
  }

}
