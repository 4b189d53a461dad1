<?php

declare(strict_types=1);

namespace Drupal\drucron\Import;

/**
 * What becomes of one of Ultimate Cron's jobs.
 */
final class ImportedJob {

  /**
   * Constructs the result.
   *
   * @param string $source
   *   Its id in Ultimate Cron.
   * @param array<string, array<string, bool|int|string>> $options
   *   What is carried, by drucron's job id.
   * @param list<string> $problems
   *   What is not carried, and why.
   * @param list<string> $notes
   *   What else to know, though it needs no action.
   */
  public function __construct(
    public readonly string $source,
    public readonly array $options = [],
    public readonly array $problems = [],
    public readonly array $notes = [],
  ) {}

}
