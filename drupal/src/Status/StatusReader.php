<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\Component\Datetime\TimeInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\Core\State\StateInterface;
use Drupal\drucron\Availability;
use Drupal\drucron\Database\NativeConnection;
use Drupal\drucron\Job\HookPace;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\ManualRuns;
use Drupal\drucron\Job\Pauses;
use Drupal\drucron\Schedule\CrontabSchedule;
use Drupal\drucron\Schedule\Rate;
use Drupal\drucron\Schedule\Timetable;
use Drupal\drucron\Text;
use Symfony\Component\DependencyInjection\Attribute\AutowireIterator;

/**
 * Reads the status. It takes no lock, and needs no extension.
 */
final class StatusReader {

  /**
   * How many of a queue's runs, and of cron's, a trend is read from.
   */
  private const RECENT = 10;

  /**
   * The seconds that a trend goes back at least, however many runs they hold.
   */
  private const MOMENT = 60;

  /**
   * How many failed runs in a row are counted.
   */
  private const LONGEST_STREAK = 100;

  public function __construct(
    private readonly Connection $database,
    private readonly StateInterface $state,
    private readonly KeyValueFactoryInterface $keyValue,
    private readonly TimeInterface $time,
    private readonly Availability $availability,
    private readonly NativeConnection $native,
    private readonly JobRepository $jobs,
    private readonly Timetable $timetable,
    private readonly History $history,
    private readonly Processes $processes,
    private readonly QueueSizes $sizes,
    private readonly FailedItems $failedItems,
    private readonly Pauses $pauses,
    private readonly HookPace $pace,
    private readonly ManualRuns $manualRuns,
    #[AutowireIterator('drucron.status_section')]
    private readonly iterable $sections,
  ) {}

  /**
   * The status now.
   */
  public function read(): Status {
    if ($this->availability->isOutdated()) {
      throw new \RuntimeException(Availability::OUTDATED);
    }
    $this->availability->noteProblem($this->state);
    $now = (int) $this->time->getCurrentTime();
    $processes = $this->processes->all();
    $lock = $this->processes->lockHolder($processes);
    // Past the cache, as a run may have finished since this process booted.
    $cronLast = $this->keyValue->get('state')->get('system.cron_last');
    $jobs = $this->readJobs();
    return new Status(
      $now,
      is_numeric($cronLast) ? (int) $cronLast : NULL,
      $this->sizes->sampleTimes(self::RECENT),
      $lock,
      $processes,
      $jobs,
      $this->readQueues($now, $jobs, $processes),
      $this->pauses->all(),
      sections: array_map(fn (callable $read): Section => $read(), [...$this->sections]),
    );
  }

  /**
   * Every job.
   *
   * @phpstan-return array<string, \Drupal\drucron\Status\JobStatus>
   */
  private function readJobs(): array {
    $jobs = $this->jobs->all();
    $latest = $this->history->latest();
    $deaths = $this->failedItems->jobDeaths();
    $due = $this->timetable->dueTimes(array_filter(array_map(fn (Job $job) => $job->isActive() ? $job->schedule : NULL, $jobs)));
    $paced = $this->pace->governed($jobs);
    $due += $paced ? $this->timetable->roundTimes(array_column($paced, 'id'), $this->pace->schedule()) : [];
    $suspensions = $this->pauses->suspensions();
    $starts = $this->pauses->lastStarts();
    $streaks = array_map(fn (Entry $last): Streak => Streak::of($last->outcome->isFailure() ? $this->history->recent($last->job, self::LONGEST_STREAK) : []), $latest);
    return array_map(fn (Job $job): JobStatus => new JobStatus(
      id: $job->id,
      kind: $job->kind,
      enabled: $job->options->enabled,
      schedule: $job->options->schedule,
      due: $due[$job->id] ?? NULL,
      dueAgain: isset($due[$job->id]) ? $job->schedule?->next($due[$job->id]) : NULL,
      last: $latest[$job->id] ?? NULL,
      failuresInRow: $streaks[$job->id]->runs ?? 0,
      deaths: (int) ($deaths[$job->id]->deaths ?? 0),
      deathError: $deaths[$job->id]->error ?? NULL,
      problems: $job->problems,
      failingSince: $streaks[$job->id]->since ?? NULL,
      outageSince: $streaks[$job->id]->outageSince ?? NULL,
      paused: $this->pauses->isPaused($job->id),
      rate: $job->options->rate,
      timezone: $job->schedule instanceof CrontabSchedule ? $job->schedule->zone->getName() : NULL,
      pace: isset($paced[$job->id]) ? $this->pace->text() : NULL,
      suspendedUntil: $suspensions[$job->id] ?? NULL,
      nextItem: $job->options->rate !== '' && isset($starts[$job->id]) ? (int) ceil($starts[$job->id] + Rate::interval($job->options->rate)) : NULL,
    ), $jobs);
  }

  /**
   * Every queue.
   *
   * @phpstan-param array<string, \Drupal\drucron\Status\JobStatus> $jobs
   * @phpstan-param list<\Drupal\drucron\Status\Process> $processes
   * @phpstan-return array<string, \Drupal\drucron\Status\QueueStatus>
   */
  private function readQueues(int $now, array $jobs, array $processes): array {
    $failed = $this->failedItems->counts();
    $samples = $this->sizes->samples($now - 86400);
    $site = $this->siteStore();
    $isSupervised = $this->manualRuns->supervisorSeen(FALSE) !== NULL;
    $instant = $this->time->getCurrentMicroTime();
    $queues = [];
    $sizes = $this->sizes->count($now);
    // Of hundreds of queues, most have nothing ready, and no trend to read.
    $idle = array_diff_key(array_filter($sizes, fn (QueueSize $size): bool => $size->ready() === 0), array_flip(array_filter(array_column($processes, 'job'))));
    $idleRates = $this->history->rates(array_keys(array_intersect_key($idle, $jobs)), $now - 3600);
    foreach ($sizes as $id => $size) {
      $last = $jobs[$id]->last ?? NULL;
      $runs = $last === NULL ? [] : (isset($idle[$id]) ? [$last] : $this->recentRuns($id, $now));
      $trend = new Trend($runs, $samples[$id] ?? []);
      $first = $size->ready() > 0 ? $size->first($now) : NULL;
      $created = $first === NULL ? NULL : (int) $first->created;
      $oldest = $size->oldestUnlessAside();
      $own = array_filter($processes, fn (Process $process): bool => $process->job === $id);
      $leased = $this->leased($size, $own);
      $working = array_filter($own, fn (Process $process): bool => $process->isLive());
      $isFlowing = $working || ($isSupervised && ($jobs[$id] ?? NULL)?->schedule === '' && $jobs[$id]->isWorked());
      $speed = $isFlowing && $size->ready() + $leased > 0 ? Speed::now($runs, $working, $instant) : NULL;
      $rate = $idleRates[$id] ?? $speed ?? $trend->rate(min($now - 3600, $created ?? $now), $instant);
      // Runs from before the items came had little to do, and say nothing.
      $drainRate = $speed ?? ($working ? NULL : $trend->rate($created ?? $trend->lastEmpty(), $instant));
      $asideInBackend = ($failed[$id]['aside'] ?? 0) - ($failed[$id]['kept'] ?? 0);
      $growth = $trend->growth($size, $created);
      $moves = $speed !== NULL || (($jobs[$id] ?? NULL)?->isWorked() && ($last?->succeeded > 0 || $trend->lastSuccess() > $now - self::MOMENT));
      $drains = $moves && isset($jobs[$id]) && $drainRate > 0 && $size->ready() > ($failed[$id]['failing'] ?? 0);
      $isBacklog = !Job::isQueue($id);
      [$store, $reason] = match (TRUE) {
        $isBacklog => [NULL, Text::t("A backlog's module stores its items.")],
        !isset($jobs[$id]) => [NULL, Text::t('The queue has no worker plugin.')],
        $size->error !== NULL => [NULL, Text::t('The queue cannot be read.')],
        $size->whyPortable !== NULL => [StoreKind::Portable, $size->whyPortable],
        default => [$site[0] ?? $last?->store, $site[1]],
      };
      $queues[$id] = new QueueStatus(
        id: $id,
        name: $size->name,
        ready: $size->items === NULL && $size->total !== NULL ? max($size->total - $asideInBackend, 0) : $size->ready(),
        leased: $leased,
        delayed: $leased === NULL ? NULL : max($size->held - $leased, 0),
        aside: ($size->isEstimate ? max($size->aside, $asideInBackend) : $size->aside ?? $asideInBackend) + ($failed[$id]['kept'] ?? 0),
        failing: $failed[$id]['failing'] ?? 0,
        mostAttempts: $failed[$id]['mostAttempts'] ?? 0,
        oldestAge: $oldest === NULL ? NULL : max($now - $oldest, 0),
        readySince: $first === NULL ? ($isBacklog && $size->total > 0 ? array_key_first($trend->sinceEmpty()) : NULL) : max($created, (int) $first->expire),
        lastSuccess: $trend->lastSuccess(),
        rate: $rate,
        secondsToDrain: $drains && $growth === NULL ? ($size->ready() + $leased) * max(1 / $drainRate, Rate::burst($jobs[$id]->rate) > 0 || !$isBacklog ? Rate::interval($jobs[$id]->rate) : 0) : NULL,
        growth: $growth,
        store: $store,
        storeReason: $reason,
        error: $size->error,
        failed: $size->failed,
        lastError: $size->lastError,
        counted: $size->counted,
        isEstimate: $size->isEstimate,
      );
    }
    return $queues;
  }

  /**
   * The runs that a queue's trend is read from, the newest first.
   *
   * @phpstan-return list<\Drupal\drucron\Status\Entry>
   */
  private function recentRuns(string $job, int $now): array {
    $runs = $this->history->recent($job, self::RECENT);
    // Many workers write so many entries in a second.
    $isLate = fn (Entry $run): bool => $run->started + $run->seconds >= $now - self::MOMENT;
    return count(array_filter($runs, $isLate)) < self::RECENT ? $runs : array_values(array_filter($this->history->recent($job, 1000), $isLate));
  }

  /**
   * How many of a queue's held items are in the hands of its processes.
   *
   * @phpstan-param array<\Drupal\drucron\Status\Process> $processes
   */
  private function leased(QueueSize $size, array $processes): ?int {
    if ($size->items === NULL) {
      return NULL;
    }
    $count = 0;
    foreach ($processes as $process) {
      $count += count($size->items->find($process->claimed()));
    }
    return $size->isEstimate ? $count : min($count, (int) $size->held);
  }

  /**
   * The store of core's database queue on this site, and why.
   *
   * @phpstan-return array{\Drupal\drucron\Status\StoreKind|null, string}
   */
  private function siteStore(): array {
    if ($this->database->databaseType() !== 'mysql') {
      return [StoreKind::Portable, Text::t("The site's database is not MySQL or MariaDB.")];
    }
    if ($this->availability->extensionProblem() !== NULL) {
      return [NULL, Text::t('Without the extension in this PHP, only the store of the last run is known.')];
    }
    return $this->native->get() === NULL
      ? [StoreKind::Portable, (string) $this->native->problem()]
      : [StoreKind::Native, Text::t("It is core's database queue, on MySQL or MariaDB.")];
  }

}
