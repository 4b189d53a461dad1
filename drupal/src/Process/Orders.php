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
   * @phpstan-param list<string> $manual
   */
  public function __construct(
    public readonly RunRequest $request,
    // Whether jobs run in maintenance mode, and with updates pending.
    public readonly bool $force,
    // The fingerprint of the code that is known to have no updates pending.
    public string $release = '',
    // The ids of the jobs that the last survey found asked for by hand.
    public array $manual = [],
  ) {}

}
