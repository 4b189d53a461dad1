<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;

/**
 * The jobs that people have asked the supervisor, or the next run, to run.
 */
final class ManualRuns {

  /**
   * In state, by job id: when it was asked for, and whether it has started.
   */
  public const STATE_KEY = 'drucron.manual_runs';

  /**
   * In state: when a supervisor of the hooks, or of all jobs, last surveyed.
   */
  public const SUPERVISOR_KEYS = ['drucron.hook_supervisor_seen', 'drucron.supervisor_seen'];

  /**
   * Somewhat longer than a survey lasts.
   */
  private const SILENCE = 90;

  /**
   * How long a request waits, and how long it counts once its job has started.
   */
  public const PATIENCE = 86400;
  private const LIFETIME = 120;

  public function __construct(
    private readonly KeyValueFactoryInterface $keyValue,
    private readonly TimeInterface $time,
  ) {}

  /**
   * Notes that a supervisor is alive, or that it stops.
   */
  public function noteSupervisor(bool $alive, bool $ofAllJobs = TRUE): void {
    $this->keyValue->get('state')->set(self::SUPERVISOR_KEYS[(int) $ofAllJobs], $alive ? $this->time->getCurrentMicroTime() : 0);
  }

  /**
   * When a supervisor was last seen, unless it is known to be gone.
   */
  public function supervisorSeen(bool $ofAllJobs = TRUE): ?float {
    $seen = (float) max($this->keyValue->get('state')->getMultiple(array_slice(self::SUPERVISOR_KEYS, (int) $ofAllJobs)) ?: [0]);
    return abs($this->time->getCurrentTime() - $seen) < self::SILENCE ? $seen : NULL;
  }

  /**
   * Whether each job that was asked for lately has started.
   *
   * @phpstan-return array<string, bool>
   */
  public function all(): array {
    return array_map(fn (array $run): bool => $run[1], $this->recent());
  }

  /**
   * Asks for a job, or notes that it has started.
   */
  public function set(string $job, bool $started): void {
    $this->keyValue->get('state')->set(self::STATE_KEY, [$job => [$this->time->getCurrentTime(), $started]] + $this->recent());
  }

  /**
   * Whether a job has been asked for, and is yet to start.
   */
  public function waits(string $job): bool {
    return ($this->all()[$job] ?? NULL) === FALSE;
  }

  /**
   * Notes that a job starts, and says whether someone was waiting for that.
   */
  public function take(string $job): bool {
    $waits = $this->waits($job);
    if ($waits) {
      $this->set($job, TRUE);
    }
    return $waits;
  }

  /**
   * What is stored, but for old requests.
   *
   * @phpstan-return array<string, array{int, bool}>
   */
  private function recent(): array {
    return array_filter($this->keyValue->get('state')->get(self::STATE_KEY, []), fn (array $run): bool => abs($this->time->getCurrentTime() - $run[0]) < ($run[1] ? self::LIFETIME : self::PATIENCE));
  }

}
