<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Crontab;

/**
 * A line of a crontab that is neither a comment nor a variable.
 */
final class Entry {

  /**
   * Constructs an entry.
   *
   * @phpstan-param array<string, string> $variables
   *   Those that stand above it.
   */
  public function __construct(
    public readonly int $number,
    // The comment just above it.
    public readonly string $comment,
    public readonly array $variables,
    public readonly string $schedule,
    public string $command,
    public ?string $user = NULL,
  ) {}

}
