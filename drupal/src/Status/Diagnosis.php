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
   * What keeps work from getting done.
   *
   * @return list<\Drupal\drucron\Status\Finding>
   *   The worst first.
   */
  public function health(Status $status): array {
    return Finding::sorted(
      $this->processes->findings($status),
      $this->trigger->findings($status),
      $this->jobs->findings($status),
      $this->queues->findings($status),
      $this->pauses->findings($status),
    );
  }

  /**
   * The same, and what is wrong in how drucron is set up.
   *
   * @return list<\Drupal\drucron\Status\Finding>
   *   The worst first.
   */
  public function all(Status $status): array {
    return Finding::sorted($this->health($status), $this->setup->findings($status));
  }

}
