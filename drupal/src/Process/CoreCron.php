<?php

declare(strict_types=1);

namespace Drupal\drucron\Process;

use Drucron\Task;
use Drucron\Turn;
use Drupal\drucron\Run\Readiness;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * One of many sites that does not have the module, and so gets core's cron.
 */
final class CoreCron {

  /**
   * The seconds between two runs under a supervisor that stays.
   */
  private const INTERVAL = 900;

  public function __construct(private readonly ContainerInterface $services) {}

  /**
   * Why it must not run now, or NULL.
   */
  public function whyNot(): ?string {
    $readiness = Readiness::withoutModule($this->services);
    return $readiness->inMaintenance() ? Readiness::MAINTENANCE : ($readiness->hasPendingUpdates() ? Readiness::UPDATES : NULL);
  }

  /**
   * Runs it. FALSE if it is running elsewhere.
   */
  public function run(Turn $turn): bool {
    $turn->begin();
    return $this->services->get('cron')->run();
  }

  /**
   * Does what a supervisor that stays wants. To that, cron is the finish.
   */
  public function serve(Turn $turn, Orders $orders): void {
    $paused = $orders->force ? NULL : $this->whyNot();
    if ($turn->task === Task::Survey) {
      $last = (int) $this->services->get('state')->get('system.cron_last');
      $turn->answer(serialize(new SurveyAnswer(
        finishDue: $orders->request->hooks ? min($last, time()) + self::INTERVAL : NULL,
        warnings: ["It does not have drucron, and gets core's cron every 15 minutes."],
        paused: $paused,
      )));
    }
    elseif ($turn->task === Task::Finish && $paused === NULL) {
      $this->run($turn);
      $turn->answer();
    }
    else {
      $turn->decline();
    }
  }

}
