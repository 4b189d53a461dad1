<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

/**
 * The jobs that start programs, which drucron_commands provides.
 */
interface CommandsInterface {

  /**
   * Text that changes with all(), and costs much less.
   */
  public function version(): string;

  /**
   * The commands by job id, each with the defaults of its options as typed.
   *
   * @phpstan-return array<string, array{label: string, defaults: array<string, mixed>, mistake: string|null, run: \Closure}>
   */
  public function all(): array;

}
