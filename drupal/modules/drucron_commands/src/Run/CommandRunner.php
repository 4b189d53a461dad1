<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Run;

use Drucron\Process;
use Drupal\Core\Logger\RfcLogLevel;
use Drupal\drucron\Database\ConnectionKeeper;
use Drupal\drucron\History\JobLog;
use Drupal\drucron\Schedule\Retries;
use Drupal\drucron_commands\File\Definition;
use Drupal\drucron_commands\Migrate\Migrations;

/**
 * Runs a command's steps, in a job process that it has to itself.
 */
final class CommandRunner {

  /**
   * The seconds between two writes of a running step's output.
   */
  private const SAVE_INTERVAL = 0.5;

  /**
   * Kills the process group if this process dies with nobody to see to that.
   */
  private const GUARD = ['/bin/sh', '-c', 'read -r never || kill -KILL 0'];

  public function __construct(
    private readonly Invocation $invocation,
    private readonly StepRecords $records,
    private readonly Retries $retries,
    private readonly JobLog $log,
    private readonly ConnectionKeeper $keeper,
    private readonly ?Migrations $migrations = NULL,
  ) {}

  /**
   * Runs the steps, or after a failure or a stop those that are left.
   *
   * @throws \RuntimeException
   *   If one fails. The message is for logs and mails, and so quotes nothing.
   */
  public function run(Definition $command, string $folder): void {
    if ($command->mistake !== NULL) {
      throw new \RuntimeException($command->mistake);
    }
    $places = array_map(fn (int $index): string => md5(serialize(array_column(array_slice($command->steps, 0, $index), 'line'))), array_keys($command->steps));
    $first = (int) array_search($this->retries->place($command->id), $places, TRUE);
    $run = (int) (microtime(TRUE) * 1000);
    $guard = proc_open(self::GUARD, [['pipe', 'r']], $pipes);
    try {
      for ($index = $first; $index < count($places); $index++) {
        if ($index > $first) {
          $this->keeper->retrying(fn () => $this->retries->setPlace($command->id, $places[$index]));
        }
        if (Process::shouldStop() || !$this->step($command, $index, $run, $folder)) {
          return;
        }
      }
    }
    finally {
      $guard && proc_terminate($guard, 9) && proc_close($guard);
      $this->inPassing(fn () => $this->records->prune($command->id));
    }
  }

  /**
   * Runs one step. FALSE if the process has been asked to stop.
   */
  private function step(Definition $command, int $index, int $run, string $folder): bool {
    $step = $command->steps[$index];
    $program = new Program($this->invocation->arguments($command, $step), $folder, $this->invocation->environment($command, $folder));
    $record = fn (): StepRecord => new StepRecord($command->id, $run, $index + 1, count($command->steps), $step->line, $program->seconds, $program->code, $program->bytes, $program->tail);
    try {
      $this->await($program, fn () => $this->records->save($record()));
      $succeeded = in_array($program->code, $step->successCodes, TRUE);
      // A service manager's signal may have reached the step first.
      $stops = !$succeeded && Process::shouldStop();
      if ($stops) {
        // Already now, since this process may be killed before it is done.
        $this->inPassing(fn () => $this->retries->runAgain($command->id));
        Process::endPrograms();
      }
    }
    finally {
      // Also at the time limit, when the extension has ended the programs.
      $program->follow();
      $this->inPassing(fn () => $this->records->save($record()));
      $this->log->log(RfcLogLevel::INFO, $record()->summary(), ['channel' => 'drucron']);
    }
    $this->inPassing(fn () => $this->migrations?->releaseAbandoned($command->id));
    if (!$succeeded && !$stops && !$step->mayFail) {
      throw new \RuntimeException(sprintf('Step %d of %d (%s) exited with code %d.', $index + 1, count($command->steps), $step->place, $program->code));
    }
    return !$stops;
  }

  /**
   * Follows a program until it has ended, or this process should.
   */
  private function await(Program $program, \Closure $save): void {
    [$savedAt, $savedBytes] = [-INF, -1];
    for ($program->follow(); $program->code === NULL && !Process::shouldStop(); $program->follow()) {
      // A silent one only for its duration.
      if ($program->seconds - $savedAt >= self::SAVE_INTERVAL * ($program->bytes === $savedBytes ? 10 : 1)) {
        [$savedAt, $savedBytes] = [$program->seconds, $program->bytes];
        $this->inPassing($save);
      }
    }
  }

  /**
   * Does something with the database for which no step should be ended.
   *
   * @phpstan-param \Closure(): mixed $queries
   */
  private function inPassing(\Closure $queries): void {
    try {
      $this->keeper->retrying($queries);
    }
    catch (\Exception) {
      // Its message would quote the output.
    }
  }

}
