<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drupal\drucron\Run\RunRequest;

/**
 * What a supervisor tells each of its job processes.
 */
final class Orders {

  /**
   * Constructs the orders.
   *
   * @param \Drupal\drucron\Run\RunRequest $request
   *   What the supervisor was asked to do.
   * @param bool $force
   *   Whether jobs run in maintenance mode, and with updates pending.
   * @param string $release
   *   The fingerprint of the code that is known to have no updates pending.
   * @param list<string> $manual
   *   The ids of the jobs that the last survey found asked for by hand.
   */
  public function __construct(
    public readonly RunRequest $request,
    public readonly bool $force,
    public string $release = '',
    public array $manual = [],
  ) {}

}
