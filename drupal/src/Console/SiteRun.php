<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drucron\RunStatus;
use Drucron\Task;
use Drucron\Turn;
use Drupal\drucron\Event\Events;
use Drupal\drucron\Event\ProcessTakenEvent;
use Drupal\drucron\Process\Admission;
use Drupal\drucron\Process\CoreCron;
use Drupal\drucron\Process\Dispatcher;
use Drupal\drucron\Process\Orders;
use Drupal\drucron\Run\ObserverInterface;
use Drupal\drucron\Run\Readiness;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Run\Scope;
use Drupal\drucron\Triage\JobFinder;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * The part of drucron:run that is done in a site's first job process.
 */
final class SiteRun {

  /**
   * Runs what is due, or in a takeover what is left.
   *
   * @phpstan-param array{jobs: list<string>, force: bool, started: float, deadline: float|null} $arguments
   * @phpstan-return array<string, mixed>
   *   What Report::data() gives, and perhaps a "reason".
   */
  public static function visit(ContainerInterface $services, array $arguments, Turn $turn, ?ObserverInterface $observer = NULL): array {
    if (!$services->has(Dispatcher::class)) {
      return ['cron' => 'core'] + self::core(new CoreCron($services), $arguments, $turn);
    }
    $admission = $services->get(Admission::class);
    $reason = $services->get(Readiness::class)->obstacle() ?? $admission->whyPaused(new Orders(new RunRequest(), $arguments['force']));
    if ($reason !== NULL) {
      return ['status' => 'refused', 'reason' => $reason];
    }
    $named = $arguments['jobs'] ? $services->get(JobFinder::class)->ids($arguments['jobs']) : [];
    $isFirst = $turn->task === Task::Visit;
    // A run that began on another host after this one has been here.
    $cronLast = $services->get('state')->get('system.cron_last');
    if (!$named && $isFirst && $arguments['deadline'] !== NULL && $cronLast > $arguments['started'] && $cronLast <= time()) {
      return ['status' => RunStatus::Locked->value];
    }
    $services->get(Events::class)->dispatch(new ProcessTakenEvent());
    $left = $arguments['deadline'] === NULL ? 0 : max($arguments['deadline'] - microtime(TRUE), 0.001);
    $request = new RunRequest($named ?: NULL, (bool) $named, $named ? Scope::Jobs : Scope::Cron, $left);
    $orders = new Orders($request, $arguments['force'], $admission->booted());
    $check = fn () => $admission->isOutdated() ? $turn->decline() : $admission->admit($turn, $orders);
    $turn->begin();
    $started = microtime(TRUE);
    $run = $services->get(Dispatcher::class)->command($orders, $isFirst ? $check : 1, $observer);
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
