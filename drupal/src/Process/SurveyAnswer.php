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
   * @phpstan-param list<array<string, mixed>> $plans
   * @phpstan-param list<string> $warnings
   * @phpstan-param list<string> $manual
   * @phpstan-param array<string, mixed> $settings
   * @phpstan-param array<string, mixed>|null $connection
   */
  public function __construct(
    // The arguments of a \Drucron\Plan, for each job.
    public readonly array $plans = [],
    // The Unix time from which system.cron_last is to be set again.
    public readonly ?int $finishDue = NULL,
    // The fingerprint of the site's code.
    public readonly string $release = '',
    // What is wrong with the settings.
    public readonly array $warnings = [],
    // The ids of the jobs that have been asked for by hand.
    public readonly array $manual = [],
    // Why nothing may run for now.
    public readonly ?string $paused = NULL,
    // The Unix time at which a pause will end, or a backlog will have more.
    public readonly ?int $renewAt = NULL,
    // The rest is for one of many sites. The arguments of a \Drucron\Settings,
    // and of the extension's connection if there can be one.
    public readonly array $settings = [],
    #[\SensitiveParameter]
    public readonly ?array $connection = NULL,
    // What Vigil::revision() gave before all else was read.
    public readonly string $revision = '',
    // Such as "sites/default".
    public readonly string $folder = '',
  ) {}

}
