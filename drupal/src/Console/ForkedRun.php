<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drucron\Process;
use Drucron\Runner;
use Drucron\RunStatus;
use Drucron\StartException;
use Drucron\Supervisor;
use Drucron\Turn;
use Drupal\drucron\Database\NativeConnection;
use Drupal\drucron\Process\Dispatcher;
use Drupal\drucron\Process\Launcher;
use Drupal\drucron\Process\Orders;
use Drupal\drucron\Run\RunnerFactory;
use Symfony\Component\DependencyInjection\ContainerInterface;

/**
 * A run of one site whose first job process is a fork of the command.
 *
 * That saves a boot. The fork takes Drupal along, so the command only waits,
 * reports and exits.
 */
final class ForkedRun {

  /**
   * What Report::data() has given in the last process that answered.
   *
   * @var array<string, mixed>
   */
  private array $report = ['status' => 'interrupted', 'jobs' => []];

  /**
   * What became of the last process, if it did not end well.
   */
  private ?string $problem = NULL;

  /**
   * How many processes have ended.
   */
  private int $ended = 0;

  public function __construct(private readonly ContainerInterface $services, private readonly Orders $orders) {}

  /**
   * Whether the run can be done in this way.
   */
  public function isPossible(): bool {
    // Without Drupal, only its own connection lets it show a slow exit.
    return $this->services->get(Launcher::class)->canStart() && $this->services->get(NativeConnection::class)->get() !== NULL
      && $this->services->get(Dispatcher::class)->suitsFirstProcess($this->orders->request);
  }

  /**
   * Runs. It returns only in the fork, which goes on to end the command.
   *
   * @phpstan-param \Closure(array<string, mixed>): int $conclude
   *   Prints the report, and gives the exit code.
   */
  public function run(Output $output, Progress $progress, \Closure $conclude): void {
    $started = microtime(TRUE);
    $request = $this->orders->request;
    $arguments = [
      'jobs' => [],
      'force' => $this->orders->force,
      'started' => INF,
      'deadline' => $request->timeLimit > 0 ? $started + $request->timeLimit : NULL,
    ];
    $launcher = $this->services->get(Launcher::class);
    $orders = [serialize(['visitor' => SiteRun::class, 'arguments' => $arguments] + $launcher->site())];
    $runners = $this->services->get(RunnerFactory::class);
    $runner = $runners->create($runners->host($request), $request->scope);
    try {
      $next = function () use (&$orders): ?string {
        return array_shift($orders);
      };
      $outcome = Supervisor::visit($launcher->command(), $next, $this->hear(...), booted: new Runner($runner->database, $runner->settings));
    }
    catch (StartException $e) {
      [$outcome, $this->problem] = [FALSE, $e->getMessage()];
    }
    if ($outcome instanceof Turn) {
      $outcome->answer(serialize([SiteRun::visit($this->services, $arguments, $outcome, $progress)]));
      return;
    }
    $progress->clear();
    if ($this->problem !== NULL) {
      $output->error($this->problem);
    }
    $status = $outcome ? $this->report['status'] : RunStatus::Interrupted->value;
    $code = $conclude(['status' => $status, 'seconds' => round(microtime(TRUE) - $started, 6)] + $this->report);
    Process::end($outcome && $this->problem !== NULL && $this->ended === 1 ? JobCommand::FAILURE : $code);
  }

  /**
   * Notes what has come of the first process, or of one that took over.
   */
  private function hear(int $number, ?string $text, ?string $how, bool $began): void {
    $this->ended++;
    $answer = $text === NULL ? [] : unserialize($text, ['allowed_classes' => FALSE])[0];
    $this->report = isset($answer['jobs']) ? $answer : ['status' => RunStatus::Interrupted->value] + $this->report;
    $this->problem = $how === NULL ? $answer['reason'] ?? NULL : "A job process $how" . ($began ? '.' : ' before it had booted.');
  }

}
