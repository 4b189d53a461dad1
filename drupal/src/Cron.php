<?php

declare(strict_types=1);

namespace Drupal\drucron;

use Drucron\RunStatus;
use Drupal\Component\Utility\Environment;
use Drupal\Core\Cron as CoreCron;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Status\PhpNotes;

/**
 * The cron service. Without a fitting extension, it is core's.
 */
final class Cron extends CoreCron {

  /**
   * Whether the extension can be used.
   */
  private Availability $availability;

  /**
   * Gives the job runner.
   *
   * @phpstan-var \Closure(): \Drupal\drucron\Run\JobRunner
   */
  private \Closure $runner;

  /**
   * Takes what core's constructor does not.
   */
  public function setRunner(Availability $availability, \Closure $runner): void {
    $this->availability = $availability;
    $this->runner = $runner;
  }

  /**
   * {@inheritdoc}
   */
  public function run(): bool {
    (new PhpNotes($this->state, $this->availability))->leave();
    if ($this->availability->extensionProblem() !== NULL) {
      return parent::run();
    }
    ignore_user_abort(TRUE);
    Environment::setTimeLimit(240);

    $runner = ($this->runner)();
    $status = $runner->run(new RunRequest(whole: TRUE, setCronLast: TRUE))->status;
    if ($status === RunStatus::Locked) {
      // What is slow in the other run must not make a scheduled job late.
      $runner->run(new RunRequest(scheduledOnly: TRUE));
    }
    return $status === RunStatus::Completed;
  }

}
