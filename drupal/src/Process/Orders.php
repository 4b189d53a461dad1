<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drupal\drucron\Run\QueueLimits;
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
    // The site's name, if it is one of many.
    public readonly ?string $site = NULL,
  ) {}

  /**
   * Reads what serialize() has made of them.
   */
  public static function read(string $stored): self {
    return unserialize($stored, ['allowed_classes' => [self::class, RunRequest::class, QueueLimits::class]]);
  }

}
