<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Queue\ItemAccess;

/**
 * Makes hosts, which cannot be services: their parent is the extension's.
 */
final class HostFactory {

  public function __construct(
    private readonly TimeInterface $time,
    private readonly ConnectionKeeper $keeper,
    private readonly Pauses $pauses,
    private readonly ItemAccess $items,
    private readonly Reporter $reporter,
    private readonly Selection $selection,
  ) {}

  /**
   * The host of one run.
   *
   * @param \Drupal\drucron\Run\RunRequest $request
   *   What is asked for.
   * @param \Closure|null $show
   *   Gets a pid, how far its job is, and whether that has ended.
   */
  public function create(RunRequest $request, ?\Closure $show = NULL): RunHost {
    $isDue = fn (Job $job): bool => $this->selection->claim($request, $job);
    return new RunHost($this->time, $this->keeper, $this->pauses, $this->items, $this->reporter, $isDue, $show);
  }

}
