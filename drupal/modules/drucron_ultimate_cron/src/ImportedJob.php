<?php

declare(strict_types=1);

namespace Drupal\drucron_ultimate_cron;

/**
 * What becomes of one of Ultimate Cron's jobs.
 */
final class ImportedJob {

  /**
   * Constructs the result.
   *
   * @phpstan-param array<string, array<string, bool|int|string>> $options
   * @phpstan-param list<string> $problems
   * @phpstan-param list<string> $notes
   */
  public function __construct(
    // Its id in Ultimate Cron.
    public readonly string $source,
    // What is carried, by drucron's job id.
    public readonly array $options = [],
    // What is not carried, and why.
    public readonly array $problems = [],
    // What else to know, though it needs no action.
    public readonly array $notes = [],
  ) {}

}
