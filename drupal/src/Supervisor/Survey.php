<?php

declare(strict_types=1);

namespace Drupal\drucron\Supervisor;

use Drupal\Core\Config\ConfigFactoryInterface;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\Core\Queue\QueueFactory;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\JobSettings;
use Drupal\drucron\Queue\QueueBuilder;
use Drupal\drucron\Run\RunRequest;
use Drupal\drucron\Schedule\Schedule;
use Drupal\drucron\Schedule\Timetable;

/**
 * What a worker tells the supervisor, whose own code and container grow old.
 */
final class Survey {

  private const DEFAULT_HOOK_SCHEDULE = '15m';

  public function __construct(
    private readonly JobRepository $jobs,
    private readonly JobSettings $settings,
    private readonly Timetable $timetable,
    private readonly QueueFactory $queues,
    private readonly QueueBuilder $builder,
    private readonly ConfigFactoryInterface $config,
    private readonly KeyValueFactoryInterface $keyValue,
  ) {}

  /**
   * The jobs that are on, when system.cron_last is next due, and any warnings.
   *
   * @param list<string>|null $queues
   *   The ids of the only queues to list, be they on or off.
   * @param bool $hooks
   *   Whether to list the other jobs.
   *
   * @phpstan-return array{jobs: list<array<string, mixed>>, roundDue: int, warnings: list<string>}
   */
  public function take(?array $queues, bool $hooks): array {
    $this->config->loadMultiple(['drucron.jobs', 'drucron.settings', 'system.date']);
    $request = new RunRequest(hookSchedule: $this->hookSchedule($problem));
    $warnings = $problem === NULL ? [] : [$problem];
    $jobs = [];
    foreach (($hooks ? $this->jobs->hooks() : []) + $this->jobs->queues() as $job) {
      $wanted = $job->kind === JobKind::Queue && $queues !== NULL ? in_array($job->id, $queues, TRUE) : $job->options->enabled;
      if ($wanted && $job->scheduleProblem() !== NULL) {
        $warnings[] = "$job->id does not run, because its schedule is wrong: {$job->scheduleProblem()}";
      }
      elseif ($wanted) {
        $jobs[$job->id] = $job;
      }
    }
    $cronLast = (int) $this->keyValue->get('state')->get('system.cron_last');
    $due = $this->timetable->dueTimes(array_filter(array_map($request->scheduleOf(...), $jobs)));
    return [
      'jobs' => array_values(array_map(fn (Job $job): array => [
        'id' => $job->id,
        'queue' => $job->queueName(),
        'due' => $due[$job->id] ?? NULL,
        'ownSchedule' => $job->schedule !== NULL,
        'enabled' => $job->options->enabled,
        'budget' => $job->options->budget,
        'lease' => $job->lease,
        'concurrency' => $job->options->concurrency,
        'inTable' => $job->kind === JobKind::Queue && $this->isInTable((string) $job->queueName()),
      ], $jobs)),
      'roundDue' => $request->hookSchedule->next($cronLast > time() + 300 ? 0 : $cronLast),
      'warnings' => $warnings,
    ];
  }

  /**
   * When a job is next due, or NULL if it has no schedule.
   */
  public function dueTime(Job $job, RunRequest $request): ?int {
    $schedule = $request->scheduleOf($job);
    return $schedule === NULL ? NULL : $this->timetable->dueTimes([$job->id => $schedule])[$job->id];
  }

  /**
   * How many items some queues have, of any kind.
   *
   * @phpstan-param list<string> $names
   *
   * @phpstan-return list<int>
   */
  public function count(array $names): array {
    return array_map(function (string $name): int {
      try {
        return (int) $this->queues->get($name)->numberOfItems();
      }
      catch (\Throwable) {
        // A visit will log what is wrong.
        return 1;
      }
    }, $names);
  }

  /**
   * The schedule of hooks that have none of their own.
   *
   * @param string|null $problem
   *   Set to why the configured one is ignored.
   */
  public function hookSchedule(?string &$problem = NULL): Schedule {
    $zone = $this->settings->zone('');
    try {
      $typed = $this->config->get('drucron.settings')->get('hook_schedule') ?? self::DEFAULT_HOOK_SCHEDULE;
      return Schedule::parse(InvalidValueException::unlessText($typed), $zone, $this->settings->spread(''));
    }
    catch (InvalidValueException $e) {
      $problem = 'The setting hook_schedule is wrong, so it counts as ' . self::DEFAULT_HOOK_SCHEDULE . ": {$e->getMessage()}";
      return Schedule::parse(self::DEFAULT_HOOK_SCHEDULE, $zone);
    }
  }

  /**
   * Whether a queue's items are in core's table, where Backlog looks.
   */
  private function isInTable(string $name): bool {
    try {
      return $this->builder->whyPortable($this->queues->get($name)) === NULL;
    }
    catch (\Throwable) {
      return FALSE;
    }
  }

}
