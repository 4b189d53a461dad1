<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drucron\RunStatus;
use Drucron\Task;
use Drucron\Turn;
use Drupal\drucron\Event\Events;
use Drupal\drucron\Event\ProcessTakenEvent;
use Drupal\drucron\Process\CoreCron;
use Drupal\drucron\Process\Dispatcher;
use Drupal\drucron\Process\Orders;
use Drupal\drucron\Process\Release;
use Drupal\drucron\Run\Readiness;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\Scope;
use Drupal\drucron\Triage\JobFinder;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * The part of "drucron:run --sites" that is done in each site's own process.
 */
final class SiteRun {

  /**
   * Runs what is due, or in a takeover what is left.
   *
   * @phpstan-param array{jobs: list<string>, force: bool, started: float, deadline: float|null} $arguments
   * @phpstan-return array<string, mixed>
   *   What Report::data() gives, and perhaps a "reason".
   */
  public static function visit(ContainerInterface $services, array $arguments, Turn $turn): array {
    if (!$services->has(Dispatcher::class)) {
      return ['cron' => 'core'] + self::core(new CoreCron($services), $arguments, $turn);
    }
    $readiness = $services->get(Readiness::class);
    $reason = $readiness->obstacle() ?? match (TRUE) {
      $arguments['force'] => NULL,
      $readiness->inMaintenance() => Readiness::MAINTENANCE,
      $services->get(Release::class)->hasPendingUpdates() => Readiness::UPDATES,
      default => NULL,
    };
    if ($reason !== NULL) {
      return ['status' => 'refused', 'reason' => $reason];
    }
    $named = $services->get(JobFinder::class)->ids($arguments['jobs']);
    // A run that began on another host after this one has been here.
    if (!$named && $turn->task === Task::Visit && $arguments['deadline'] !== NULL && $services->get('state')->get('system.cron_last') > $arguments['started']) {
      return ['status' => RunStatus::Locked->value];
    }
    $services->get(Events::class)->dispatch(new ProcessTakenEvent());
    $left = $arguments['deadline'] === NULL ? 0 : max($arguments['deadline'] - microtime(TRUE), 0.001);
    $orders = new Orders(new RunRequest($named ?: NULL, (bool) $named, $named ? Scope::Jobs : Scope::Cron, $left), $arguments['force']);
    $turn->begin();
    $started = microtime(TRUE);
    $dispatcher = $services->get(Dispatcher::class);
    // Only a whole run keeps a ledger, from which another process can go on.
    $run = $turn->task === Task::TakeOver ? $dispatcher->takeOver($orders) : $dispatcher->command($orders, $named ? 1 : 0);
    return Report::data($run, microtime(TRUE) - $started);
  }

  /**
   * The same for a site without the module.
   *
   * @phpstan-param array{jobs: list<string>, force: bool} $arguments
   * @phpstan-return array<string, string>
   */
  private static function core(CoreCron $cron, array $arguments, Turn $turn): array {
    $reason = $arguments['jobs'] ? 'Without drucron, it cannot run single jobs.' : ($arguments['force'] ? NULL : $cron->whyNot());
    return $reason !== NULL
      ? ['status' => 'refused', 'reason' => $reason]
      : ['status' => ($cron->run($turn) ? RunStatus::Completed : RunStatus::Locked)->value];
  }

}
