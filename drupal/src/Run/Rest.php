<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

/**
 * How far a run had got when its process could not go on.
 */
final class Rest {

  /**
   * Constructs the rest.
   *
   * @phpstan-param array<string, float> $spent
   */
  public function __construct(
    // Whether system.cron_last is set, so that only suspects are left.
    public readonly bool $finished = FALSE,
    // The seconds that jobs have had, by id; INF for those that are done.
    public readonly array $spent = [],
  ) {}

  /**
   * Reads the arguments that Drucron\Runner::run() gives its successor.
   */
  public static function fromArguments(string $finished, string ...$jobs): self {
    $spent = [];
    foreach ($jobs as $argument) {
      [$milliseconds, $job] = explode(':', $argument, 2);
      $spent[$job] = $milliseconds < 0 ? INF : (int) $milliseconds / 1e3;
    }
    return new self($finished === 'finished', $spent);
  }

}
