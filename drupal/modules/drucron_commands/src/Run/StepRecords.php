<?php

declare(strict_types=1);

namespace Drupal\drucron_commands\Run;

use Drupal\Core\Database\Connection;
use Drupal\drucron\Status\Process;
use Drupal\drucron\Status\Processes;
use Drupal\drucron\Thresholds;
use Symfony\Component\DependencyInjection\Attribute\AutowireServiceClosure;

/**
 * The steps of recent runs, which are kept as long as the history is.
 */
final class StepRecords {

  public const TABLE = 'drucron_command_step';

  public function __construct(
    private readonly Connection $database,
    private readonly Thresholds $thresholds,
    #[AutowireServiceClosure(Processes::class)]
    private readonly \Closure $processes,
  ) {}

  /**
   * Writes a step down as it stands.
   */
  public function save(StepRecord $step): void {
    $this->database->merge(self::TABLE)
      ->keys(['job' => $step->job, 'run' => $step->run, 'step' => $step->step])
      ->fields([
        'steps' => $step->steps,
        'line' => $step->line,
        'microseconds' => (int) ($step->seconds * 1e6),
        'code' => $step->code,
        'bytes' => $step->bytes,
        'output' => $step->output,
      ])
      ->execute();
  }

  /**
   * When a command's runs started, in Unix milliseconds. The newest is first.
   *
   * @phpstan-return list<int>
   */
  public function runs(string $job): array {
    $sql = 'SELECT DISTINCT [run] FROM {' . self::TABLE . '} WHERE [job] = :job ORDER BY [run] DESC';
    return array_map(intval(...), array_values($this->database->query($sql, [':job' => $job])->fetchCol()));
  }

  /**
   * The steps of a run, in order.
   *
   * @phpstan-return list<\Drupal\drucron_commands\Run\StepRecord>
   */
  public function ofRun(string $job, int $run): array {
    return $this->read('[job] = :job AND [run] = :run', [':job' => $job, ':run' => $run]);
  }

  /**
   * The steps that are running.
   *
   * @phpstan-return list<\Drupal\drucron_commands\Run\StepRecord>
   */
  public function running(): array {
    return array_values(array_filter($this->read('[code] IS NULL'), fn (StepRecord $step): bool => $step->isRunning));
  }

  /**
   * Whether a process is at a command.
   */
  public function isUnderWay(string $job): bool {
    return (bool) array_filter(($this->processes)()->all(), fn (Process $process): bool => $process->job === $job && $process->isLive());
  }

  /**
   * Drops a command's surplus runs, and all old ones but its newest.
   */
  public function prune(string $job): void {
    $runs = $this->runs($job);
    $this->database->delete(self::TABLE)->condition('job', $job)->condition('run', $runs[$this->thresholds->count('history_count')] ?? 0, '<=')->execute();
    $this->database->delete(self::TABLE)->condition('run', min((int) (time() - $this->thresholds->seconds('history_age')) * 1000, $runs[0] ?? 0), '<')->execute();
  }

  /**
   * The steps that meet a condition.
   *
   * @phpstan-param array<string, string|int> $arguments
   * @phpstan-return list<\Drupal\drucron_commands\Run\StepRecord>
   */
  private function read(string $condition, array $arguments = []): array {
    return array_map(fn (\stdClass $row): StepRecord => new StepRecord(
      job: $row->job,
      run: (int) $row->run,
      step: (int) $row->step,
      steps: (int) $row->steps,
      line: (string) $row->line,
      seconds: $row->microseconds / 1e6,
      code: $row->code === NULL ? NULL : (int) $row->code,
      bytes: (int) $row->bytes,
      output: (string) $row->output,
      isRunning: $row->code === NULL && (int) $row->run === $this->runs($row->job)[0] && $this->isUnderWay($row->job),
    ), array_values($this->database->query('SELECT * FROM {' . self::TABLE . "} WHERE $condition ORDER BY [job], [step]", $arguments)->fetchAll()));
  }

}
