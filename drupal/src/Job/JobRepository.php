<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

use Drupal\Core\DependencyInjection\ClassResolverInterface;
use Drupal\Core\Extension\ModuleHandlerInterface;
use Drupal\Core\Queue\QueueWorkerManagerInterface;
use Drupal\drucron\Backlog\Backlog;
use Drupal\drucron\Backlog\Backlogs;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Thresholds;

/**
 * Discovers the site's jobs. Each call sees the present configuration.
 */
final class JobRepository {

  /**
   * The lease that Drush gives the items of a queue without a cron time.
   */
  private const DEFAULT_LEASE = 30;

  /**
   * The schedules that have been parsed, by job, zone and text.
   *
   * @var array<string, \Drupal\drucron\Schedule\Schedule>
   */
  private array $parsed = [];

  /**
   * Options that count in place of the stored ones, by job id.
   *
   * @var array<string, array<string, mixed>>
   */
  private array $tried = [];

  /**
   * Constructs the repository.
   *
   * @phpstan-param array<string, array{service: string, method: string, provider: string, schedule: string}> $serviceJobs
   */
  public function __construct(
    private readonly ModuleHandlerInterface $modules,
    private readonly QueueWorkerManagerInterface $workers,
    private readonly ClassResolverInterface $services,
    private readonly JobSettings $settings,
    private readonly Thresholds $thresholds,
    private readonly Backlogs $backlogs,
    private readonly array $serviceJobs,
    private readonly ?CommandsInterface $commands = NULL,
  ) {}

  /**
   * Every job, on or off, in the order of a run.
   *
   * @phpstan-return array<string, \Drupal\drucron\Job\Job>
   */
  public function all(): array {
    return $this->commands() + $this->hooks() + $this->withItems();
  }

  /**
   * One job, if it exists. The jobs of other kinds are not built for that.
   */
  public function find(string $id): ?Job {
    return $this->ofKindOf($id)[$id] ?? NULL;
  }

  /**
   * The jobs that are built together with one, should that exist.
   *
   * @phpstan-return array<string, \Drupal\drucron\Job\Job>
   */
  public function ofKindOf(string $id): array {
    return match (TRUE) {
      Job::isQueue($id) => $this->queues(),
      Job::hasItems($id) => $this->backlogs(),
      default => (str_starts_with($id, Job::COMMAND_PREFIX) ? $this->commands($id) : []) ?: $this->hooks(),
    };
  }

  /**
   * A job as it would be with some options changed. NULL is the default.
   *
   * @phpstan-param array<string, mixed> $changes
   */
  public function with(string $id, array $changes): Job {
    $this->tried = [$id => $changes];
    try {
      return $this->all()[$id];
    }
    finally {
      $this->tried = [];
    }
  }

  /**
   * The hooks and service methods, in their order.
   *
   * @phpstan-return array<string, \Drupal\drucron\Job\Job>
   */
  public function hooks(): array {
    $hooks = [];
    $this->modules->invokeAllWith('cron', function (callable $hook, string $module) use (&$hooks): void {
      $hooks[] = [$module, $hook(...)];
    });
    $counts = array_count_values(array_column($hooks, 0));
    $defaults = ['timeLimit' => $this->thresholds->seconds('hook_time_limit')];

    $jobs = [];
    foreach ($hooks as [$module, $hook]) {
      $id = $base = $module . '_cron' . ($counts[$module] > 1 ? self::suffix($hook) : '');
      for ($twin = 2; isset($jobs[$id]); $twin++) {
        $id = "$base:$twin";
      }
      $jobs[$id] = $this->job($id, JobKind::Hook, $module, $this->backlogs->wrapHook($module, $hook), $defaults);
    }
    foreach ($this->serviceJobs as $id => $job) {
      $call = fn (): mixed => $this->services->getInstanceFromDefinition($job['service'])->{$job['method']}();
      $id = isset($jobs[$id]) ? "$id:service" : (string) $id;
      $jobs[$id] = $this->job($id, JobKind::Service, $job['provider'], $call, ['schedule' => hex2bin($job['schedule'])] + $defaults);
    }
    return self::ordered($jobs);
  }

  /**
   * The commands in their order, or just one of them.
   *
   * @phpstan-return array<string, \Drupal\drucron\Job\Job>
   */
  public function commands(?string $only = NULL): array {
    $jobs = [];
    foreach ($this->commands?->all() ?? [] as $id => $command) {
      if ($id === ($only ?? $id)) {
        $problems = array_filter([Job::MISTAKE => $command['mistake']]);
        $jobs[$id] = $this->job($id, JobKind::Command, 'drucron_commands', $command['run'], [], typed: $command['defaults'], problems: $problems, label: $command['label']);
      }
    }
    return self::ordered($jobs);
  }

  /**
   * Every queue that has a worker; off by default where it has no cron key.
   *
   * @phpstan-return array<string, \Drupal\drucron\Job\Job>
   */
  public function queues(): array {
    $timeLimit = $this->thresholds->seconds('item_time_limit');
    $jobs = [];
    foreach ($this->workers->getDefinitions() as $name => $definition) {
      $id = Job::QUEUE_PREFIX . $name;
      $time = (float) ($definition['cron']['time'] ?? 0);
      $jobs[$id] = $this->job($id, JobKind::Queue, (string) ($definition['provider'] ?? ''), NULL, [
        'enabled' => isset($definition['cron']),
        'timeLimit' => $timeLimit,
        'budget' => $time > 0 ? $time : QueueWorkerManagerInterface::DEFAULT_QUEUE_CRON_TIME,
      ], $time > 0 ? (int) min(ceil($time), 1e9) : self::DEFAULT_LEASE);
    }
    return self::ordered($jobs);
  }

  /**
   * Every backlog.
   *
   * @phpstan-return array<string, \Drupal\drucron\Job\Job>
   */
  public function backlogs(): array {
    $defaults = [
      'timeLimit' => $this->thresholds->seconds('item_time_limit'),
      'budget' => QueueWorkerManagerInterface::DEFAULT_QUEUE_CRON_TIME,
    ];
    $jobs = [];
    foreach ($this->backlogs->all() as $id => [$backlog, $provider]) {
      $jobs[$id] = $this->job($id, JobKind::Backlog, $provider, NULL, $defaults, backlog: $backlog, typed: $backlog->defaults());
    }
    return $jobs;
  }

  /**
   * The queues, and then the backlogs, which queues may add to.
   *
   * @phpstan-return array<string, \Drupal\drucron\Job\Job>
   */
  public function withItems(): array {
    return self::ordered($this->queues() + $this->backlogs());
  }

  /**
   * Builds a job. An option that is wrong affects nothing but that job.
   *
   * @phpstan-param array<string, mixed> $options
   * @phpstan-param array<string, mixed> $typed
   *   Further defaults, as people type them.
   * @phpstan-param array<string, string> $problems
   */
  private function job(string $id, JobKind $kind, string $provider, ?\Closure $callback, array $options, int $lease = 0, ?Backlog $backlog = NULL, array $typed = [], array $problems = [], string $label = ''): Job {
    $given = fn (array $values): array => array_filter($values, fn (mixed $value): bool => $value !== NULL);
    foreach ($given(($this->tried[$id] ?? []) + $this->settings->stored($id)) + $given($typed) as $option => $value) {
      $property = JobOptions::property((string) $option);
      try {
        // A schedule is kept as typed even when wrong, to show it.
        $options[$property] = $option === 'schedule' ? InvalidValueException::unlessText($value) : $this->settings->parseFor($id, (string) $option, $value);
      }
      catch (InvalidValueException $e) {
        $problems[(string) $option] = $e->getMessage();
      }
    }
    foreach ($backlog === NULL ? [] : JobSettings::lacking($backlog) as $option => $reason) {
      $property = JobOptions::property($option);
      if ((int) ($options[$property] ?? 0) > (int) ($option === 'concurrency')) {
        $problems[$option] = $reason;
        unset($options[$property]);
      }
    }
    // Its turn then fails, where the default would let writes be repeated.
    $options['atomic'] ??= isset($problems['atomic']);
    $options = new JobOptions(...$options);

    $schedule = NULL;
    try {
      if ($options->schedule !== '' && !isset($problems['timezone']) && !isset($problems['schedule'])) {
        $zone = $this->settings->zone($options->timezone);
        $schedule = $this->parsed["$id {$zone->getName()} $options->schedule"] ??= $this->settings->schedule($id, $options->schedule, $zone);
      }
    }
    catch (InvalidValueException $e) {
      $problems['schedule'] = $e->getMessage();
    }
    return new Job($id, $kind, $provider, $callback, $options, $schedule, $lease, $problems, $backlog, $label);
  }

  /**
   * Tells apart the hooks of a module that has several.
   */
  private static function suffix(\Closure $hook): string {
    $function = new \ReflectionFunction($hook);
    $class = $function->getClosureScopeClass();
    return $class === NULL ? '' : ':' . $class->getShortName() . '::' . $function->getShortName();
  }

  /**
   * Sorts jobs by their order option, and otherwise leaves core's order.
   *
   * @phpstan-param array<string, \Drupal\drucron\Job\Job> $jobs
   * @phpstan-return array<string, \Drupal\drucron\Job\Job>
   */
  private static function ordered(array $jobs): array {
    uasort($jobs, fn (Job $a, Job $b): int => $a->options->order <=> $b->options->order);
    return $jobs;
  }

}
