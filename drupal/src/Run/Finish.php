<?php

declare(strict_types=1);

namespace Drupal\drucron\Run;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\State\StateInterface;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\Event\CronFinishedEvent;
use Drupal\drucron\Event\Events;
use Drupal\drucron\History\Housekeeping;
use Drupal\drucron\Job\Pauses;

/**
 * The third step of a cron run.
 */
final class Finish {

  public function __construct(
    private readonly ConnectionKeeper $keeper,
    private readonly StateInterface $state,
    private readonly TimeInterface $time,
    private readonly Pauses $pauses,
    private readonly JobContext $context,
    private readonly Housekeeping $housekeeping,
    private readonly CronLog $log,
    private readonly Events $events,
  ) {}

  /**
   * Sets system.cron_last, and tidies up.
   */
  public function __invoke(): void {
    $this->context->enter(NULL);
    // Hooks take system.cron_last for the time of their last run.
    if ($this->keeper->persist(fn (): bool => $this->pauses->isPaused(Pauses::ALL))) {
      return;
    }
    $this->keeper->persist(fn () => $this->state->set('system.cron_last', $this->time->getRequestTime()));
    try {
      $this->housekeeping->runIfDue();
    }
    catch (\Exception $e) {
      $this->keeper->mend();
      $this->log->exception($e);
    }
    $this->events->dispatch(new CronFinishedEvent());
  }

}
