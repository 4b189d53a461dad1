<?php

declare(strict_types=1);

namespace Drupal\drucron\Console;

use Drucron\RunStatus;
use Drupal\drucron\Duration;
use Drupal\drucron\Multisite\Rota;
use Drupal\drucron\Multisite\Site;
use Drupal\drucron\Process\Launch;
use Drupal\drucron\Run\Readiness;

/**
 * One run over many sites.
 */
final class SitesRun {

  private const NOT_REACHED = 'not_reached';
  private const FAILED = 'failed';
  private const REFUSED = 'refused';

  /**
   * What has come of each site, by name.
   *
   * @var array<array-key, array<string, mixed>>
   */
  private array $results = [];

  /**
   * The Unix time at which it began.
   */
  private readonly float $started;

  /**
   * Whether a signal has stopped it.
   */
  private bool $interrupted = FALSE;

  /**
   * Constructs the run.
   *
   * @phpstan-param list<string> $jobs
   */
  public function __construct(
    private readonly Launch $launch,
    private readonly array $jobs,
    private readonly bool $force,
    private readonly int $workers,
    private readonly float $timeLimit,
  ) {
    $this->started = microtime(TRUE);
  }

  /**
   * Runs the sites, and those that could not begin a second time.
   *
   * @phpstan-param array<\Drupal\drucron\Multisite\Site> $sites
   *
   * @throws \Drucron\StartException
   */
  public function run(array $sites): void {
    foreach ($sites as $site) {
      $this->results[$site->name] = self::blank($site);
    }
    $rota = new Rota($this->launch->root, $this->started);
    $this->visit($this->turns($rota->order($sites), $this->jobs ? NULL : $rota), $rota);
    $isLeft = fn (array $result): bool => in_array($result['status'], [self::FAILED, self::REFUSED], TRUE) && !$result['began'];
    $again = array_filter($sites, fn (Site $site): bool => $isLeft($this->results[$site->name]));
    if ($again && !$this->interrupted) {
      $this->visit($this->turns($again, NULL), $rota);
    }
  }

  /**
   * Prints what came of it, and gives the exit code.
   */
  public function report(Output $output, bool $okIfSkipped): int {
    $results = array_values(array_map(fn (array $result): array => array_diff_key($result, ['began' => 0]), $this->results));
    $seconds = microtime(TRUE) - $this->started;
    $named = fn (\Closure $test): array => array_column(array_filter($results, $test), 'site');
    $failed = $named(fn (array $result): bool => $result['status'] === self::FAILED || self::failures($result));
    $refused = $named(fn (array $result): bool => $result['status'] === self::REFUSED && !($okIfSkipped && $result['reason'] === Readiness::MAINTENANCE));
    $stops = [RunStatus::Interrupted, RunStatus::LockLost];
    $stopped = $this->interrupted || $named(fn (array $result): bool => in_array(RunStatus::tryFrom($result['status']), $stops, TRUE));
    $left = $named(fn (array $result): bool => $result['status'] === self::NOT_REACHED);
    if ($output->isJson()) {
      $status = $stopped ? RunStatus::Interrupted : ($left ? RunStatus::TimeLimit : RunStatus::Completed);
      $output->json(['status' => $status->value, 'seconds' => round($seconds, 6), 'sites' => $results]);
    }
    else {
      $rows = array_filter(array_map(self::row(...), $results), fn (array $row): bool => $output->raw->isVerbose() || $row[1] !== RunStatus::Completed->value || $row[2] !== '');
      if ($rows) {
        $output->table(['Site', 'Outcome', 'Details'], $rows);
      }
      $done = $named(fn (array $result): bool => $result['status'] === RunStatus::Completed->value && !self::failures($result));
      $output->line(sprintf('%d of %d sites completed, in %s.', count($done), count($results), Duration::format($seconds)));
      foreach (array_filter(['Failed' => $failed, 'Not run' => $refused]) as $word => $names) {
        $output->error("$word: " . implode(', ', $names) . '.');
      }
    }
    return match (TRUE) {
      $stopped => JobCommand::INTERRUPTED,
      (bool) $failed => JobCommand::FAILURE,
      (bool) $refused => JobCommand::REFUSED,
      default => JobCommand::SUCCESS,
    };
  }

  /**
   * The sites, while there is time, but for those that another run has taken.
   *
   * @phpstan-param array<\Drupal\drucron\Multisite\Site> $sites
   * @phpstan-return \Generator<\Drupal\drucron\Multisite\Site>
   */
  private function turns(array $sites, ?Rota $rota): \Generator {
    foreach ($sites as $site) {
      if ($this->timeLimit > 0 && microtime(TRUE) >= $this->started + $this->timeLimit) {
        return;
      }
      $this->results[$site->name] = self::blank($site);
      if ($rota?->take($site) === FALSE) {
        $this->results[$site->name]['status'] = RunStatus::Locked->value;
        continue;
      }
      yield $site;
    }
  }

  /**
   * Gives each site a process, and notes what comes of it.
   *
   * @phpstan-param \Generator<\Drupal\drucron\Multisite\Site> $sites
   */
  private function visit(\Generator $sites, Rota $rota): void {
    $arguments = [
      'jobs' => $this->jobs,
      'force' => $this->force,
      'started' => $this->started,
      'deadline' => $this->timeLimit > 0 ? $this->started + $this->timeLimit : NULL,
    ];
    $this->interrupted = !$this->launch->visit($sites, SiteRun::class, $arguments, function (Site $site, ?array $answer, ?string $error, bool $began) use ($rota): void {
      $old = $this->results[$site->name];
      $answer ??= ['status' => self::FAILED, 'reason' => $error];
      // A process that has taken over reports the whole run.
      $answer['jobs'] ??= $old['jobs'];
      // It does not undo the death before it.
      $this->results[$site->name] = ['began' => $began] + ($old['status'] === self::FAILED ? ['jobs' => $answer['jobs']] + $old : $answer + $old);
      // It was cut short because it came late, and not because it is slow.
      if ($answer['status'] === RunStatus::TimeLimit->value && $rota->takenAfter($site) > $this->timeLimit / 2) {
        $rota->putBack($site);
      }
    }, $this->workers);
  }

  /**
   * The result of a site that has had no process.
   *
   * @phpstan-return array<string, mixed>
   */
  private static function blank(Site $site): array {
    return [
      'site' => $site->name,
      'status' => self::NOT_REACHED,
      'reason' => NULL,
      'cron' => 'drucron',
      'seconds' => 0,
      'jobs' => [],
      'began' => FALSE,
    ];
  }

  /**
   * A site's jobs that have failed, for people.
   *
   * @phpstan-param array<string, mixed> $result
   * @phpstan-return array<string>
   */
  private static function failures(array $result): array {
    $failed = array_filter($result['jobs'], Report::isFailure(...));
    return array_map(fn (array $job): string => rtrim("{$job['job']} {$job['outcome']}: {$job['error']}", ': '), $failed);
  }

  /**
   * A site's row of the table.
   *
   * @phpstan-param array<string, mixed> $result
   * @phpstan-return list<string>
   */
  private static function row(array $result): array {
    $details = [
      $result['cron'] === 'core' ? "Core's cron, as it does not have drucron." : NULL,
      $result['status'] === RunStatus::Locked->value ? 'Another run has it.' : $result['reason'],
      ...self::failures($result),
    ];
    $outcome = self::failures($result) ? self::FAILED : strtr($result['status'], '_', ' ');
    return [$result['site'], $outcome, implode(' ', array_filter($details))];
  }

}
