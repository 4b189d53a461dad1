<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\drucron\Status\Check\JobCheck;
use Drupal\drucron\Status\Check\PauseCheck;
use Drupal\drucron\Status\Check\ProcessCheck;
use Drupal\drucron\Status\Check\QueueCheck;
use Drupal\drucron\Status\Check\SetupCheck;
use Drupal\drucron\Status\Check\TriggerCheck;

/**
 * Turns a status into findings, for every command, report and page.
 */
final class Diagnosis {

  public function __construct(
    private readonly TriggerCheck $trigger,
    private readonly ProcessCheck $processes,
    private readonly JobCheck $jobs,
    private readonly QueueCheck $queues,
    private readonly PauseCheck $pauses,
    private readonly SetupCheck $setup,
  ) {}

  /**
   * What keeps work from getting done, the worst first.
   *
   * @phpstan-return list<\Drupal\drucron\Status\Finding>
   */
  public function health(Status $status): array {
    $checks = [$this->processes, $this->trigger, $this->jobs, $this->queues, $this->pauses];
    return self::sorted(array_merge(...array_map(fn (object $check): array => [...$check->findings($status)], $checks), ...array_column($status->sections, 'findings')));
  }

  /**
   * The same, and what is wrong in how drucron is set up.
   *
   * @phpstan-return list<\Drupal\drucron\Status\Finding>
   */
  public function all(Status $status): array {
    return self::sorted([...$this->health($status), ...$this->setup->findings($status)]);
  }

  /**
   * Orders findings by severity. A check gives NULL for what is all right.
   *
   * @phpstan-param list<\Drupal\drucron\Status\Finding|null> $findings
   * @phpstan-return list<\Drupal\drucron\Status\Finding>
   */
  public static function sorted(array $findings): array {
    $findings = array_filter($findings);
    usort($findings, fn (Finding $a, Finding $b): int => $b->severity->code() <=> $a->severity->code());
    return $findings;
  }

}
