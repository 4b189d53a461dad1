<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

/**
 * What a job process tells a supervisor, whose own code and settings grow old.
 */
final class SurveyAnswer {

  /**
   * Constructs the answer.
   *
   * @param list<array<string, mixed>> $plans
   *   The arguments of a \Drucron\Plan, for each job.
   * @param int|null $finishDue
   *   The Unix time from which system.cron_last is to be set again.
   * @param string $release
   *   The fingerprint of the site's code.
   * @param list<string> $warnings
   *   What is wrong with the settings.
   * @param list<string> $manual
   *   The ids of the jobs that have been asked for by hand.
   * @param string|null $paused
   *   Why nothing may run for now.
   */
  public function __construct(
    public readonly array $plans = [],
    public readonly ?int $finishDue = NULL,
    public readonly string $release = '',
    public readonly array $warnings = [],
    public readonly array $manual = [],
    public readonly ?string $paused = NULL,
  ) {}

}
