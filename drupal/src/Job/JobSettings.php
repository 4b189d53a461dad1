<?php

declare(strict_types=1);

namespace Drupal\drucron\Job;

use Drupal\Core\Config\ConfigFactoryInterface;
use Drupal\Core\Database\Connection;
use Drupal\Core\Queue\DatabaseQueue;
use Drupal\Core\Queue\QueueFactory;
use Drupal\Core\State\StateInterface;
use Drupal\drucron\Backlog\Backlog;
use Drupal\drucron\Backlog\Backlogs;
use Drupal\drucron\Backlog\NamedItemsInterface;
use Drupal\drucron\Duration;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Schedule\Rate;
use Drupal\drucron\Schedule\Schedule;
use Drupal\drucron\Schedule\Timetable;

/**
 * Reads, checks and saves the options of jobs in drucron.jobs.
 */
final class JobSettings {

  /**
   * The options of every job.
   */
  public const OPTIONS = ['enabled', 'schedule', 'timezone', 'order', 'time_limit'];

  /**
   * The further options of a hook, a declared job or a command.
   */
  public const RETRY_OPTIONS = ['max_attempts', 'backoff'];

  /**
   * The further options of a queue.
   */
  public const QUEUE_OPTIONS = [
    'budget', 'concurrency', 'rate', 'max_attempts', 'backoff', 'commit_each', 'unique', 'atomic',
  ];

  public function __construct(
    private readonly ConfigFactoryInterface $config,
    private readonly Timetable $timetable,
    private readonly Backlogs $backlogs,
    private readonly QueueFactory $queues,
    private readonly Connection $database,
    private readonly StateInterface $state,
    private readonly ?AtomicQueuesInterface $atomicQueues = NULL,
  ) {}

  /**
   * The options that a job has.
   *
   * @phpstan-return list<string>
   */
  public function optionsOf(string $job): array {
    return array_merge(self::OPTIONS, match (TRUE) {
      Job::isQueue($job) => self::QUEUE_OPTIONS,
      !Job::hasItems($job) => self::RETRY_OPTIONS,
      default => array_values(array_diff(self::QUEUE_OPTIONS, array_keys(self::lacking($this->backlogs->find($job))))),
    });
  }

  /**
   * The options of queues that a backlog cannot have, each with the reason.
   *
   * @phpstan-return array<string, string>
   */
  public static function lacking(?Backlog $backlog): array {
    return array_fill_keys(['commit_each', 'unique', 'atomic'], "Only queues have this option. A backlog's module stores its items.")
      + ($backlog?->isParallel() === FALSE ? ['concurrency' => 'This backlog can only be worked by one process at a time.'] : [])
      + ($backlog instanceof NamedItemsInterface ? [] : ['max_attempts' => 'This backlog does not name its items, so their attempts cannot be counted.']);
  }

  /**
   * What is configured for a job, unchecked.
   *
   * @phpstan-return array<string, mixed>
   */
  public function stored(string $job): array {
    $stored = $this->config->get('drucron.jobs')->get(self::key($job));
    return is_array($stored) ? $stored : [];
  }

  /**
   * The keys in the configuration that hold options of none of these jobs.
   *
   * @phpstan-param list<string> $jobs
   * @phpstan-return list<string>
   */
  public function strayKeys(array $jobs): array {
    $config = $this->config->get('drucron.jobs');
    $stored = (array) $config->get();
    $keys = [...array_keys($stored), ...preg_replace('/^/', 'jobs.', array_keys((array) ($stored['jobs'] ?? [])))];
    return array_values(array_diff($keys, ['_core', 'langcode', 'jobs'], array_map(self::key(...), array_filter($jobs, fn (string $job): bool => is_array($config->get(self::key($job)))))));
  }

  /**
   * What is configured as the schedule of hooks without one, unchecked.
   */
  public function hookSchedule(): mixed {
    return $this->config->get('drucron.settings')->get('hook_schedule');
  }

  /**
   * Reads one option as a person typed it.
   *
   * @throws \Drupal\drucron\InvalidValueException
   */
  public function parse(string $option, mixed $value): bool|int|float|string {
    if ($option === 'schedule') {
      $text = InvalidValueException::unlessText($value);
      if ($text !== '') {
        Schedule::parse($text, new \DateTimeZone('UTC'));
      }
      return $text;
    }
    return match ($option) {
      'enabled', 'commit_each', 'unique', 'atomic' => InvalidValueException::unlessBoolean($value),
      'timezone' => InvalidValueException::unlessText($value) === '' ? '' : Schedule::zone((string) $value)->getName(),
      'order' => InvalidValueException::unlessInteger($value, -1000000, 1000000),
      'concurrency' => InvalidValueException::unlessInteger($value, 1, 1000),
      'max_attempts' => InvalidValueException::unlessInteger($value, 0, 1000000),
      'rate' => Rate::interval($text = InvalidValueException::unlessText($value)) > 0 ? $text : '',
      'backoff' => Backoff::waits($text = Backoff::text($value)) ? $text : '',
      'time_limit' => self::span($value),
      'budget' => self::span($value) ?: throw new InvalidValueException('It must be more than 0. To stop a queue, turn it off.'),
      default => throw new InvalidValueException('There is no such option. There are: ' . implode(', ', array_merge(self::OPTIONS, self::QUEUE_OPTIONS)) . '.'),
    };
  }

  /**
   * The same, and refuses what the job's backend cannot do.
   *
   * @throws \Drupal\drucron\InvalidValueException
   */
  public function parseFor(string $job, string $option, mixed $value): bool|int|float|string {
    $parsed = $this->parse($option, $value);
    if ($option === 'atomic' && $parsed && Job::isQueue($job)) {
      $this->atomicQueues()->check(Job::nameOf($job));
    }
    try {
      $queue = $option === 'unique' && $parsed && Job::isQueue($job) ? $this->queues->get(Job::nameOf($job)) : NULL;
    }
    catch (\Throwable) {
      // Its turn logs what is wrong.
      return $parsed;
    }
    $fits = $queue === NULL || ($queue instanceof DatabaseQueue && $queue::TABLE_NAME === 'queue');
    return $fits ? $parsed : throw new InvalidValueException("Only a queue in core's table can have this option, and this one is a " . $queue::class . '.');
  }

  /**
   * Changes some options, or none if one is wrong. NULL is the default.
   *
   * @phpstan-param array<string, mixed> $changes
   */
  public function save(string $job, array $changes): void {
    $config = $this->config->getEditable('drucron.jobs');
    $before = (array) $config->get(self::key($job));
    $options = array_filter($changes + $before, fn (mixed $value): bool => $value !== NULL);
    foreach (array_intersect_key($options, $changes) as $option => $value) {
      try {
        if (in_array($option, self::QUEUE_OPTIONS, TRUE) && !in_array($option, $this->optionsOf($job), TRUE)) {
          throw new InvalidValueException(Job::hasItems($job) ? 'This backlog has only: ' . implode(', ', $this->optionsOf($job)) . '.' : 'Only queues have this option.');
        }
        $parsed = $this->parseFor($job, (string) $option, $value);
      }
      catch (InvalidValueException $e) {
        throw new InvalidValueException("$option: {$e->getMessage()}", 0, $e);
      }
      // Durations stay as they were typed.
      $options[$option] = is_float($parsed) ? InvalidValueException::unlessText($value) : $parsed;
    }
    ($options ? $config->set(self::key($job), $options) : $config->clear(self::key($job)))->save();

    // Runs that were missed while it was off are not to be caught up.
    if (($before['enabled'] ?? NULL) === FALSE && ($options['enabled'] ?? NULL) !== FALSE) {
      $this->timetable->forget($job);
    }
  }

  /**
   * The service for atomic queues. Throws where its module is missing.
   */
  public function atomicQueues(): AtomicQueuesInterface {
    return $this->atomicQueues ?? throw new InvalidValueException('Atomic queues need the module drucron_atomic. Install it first.');
  }

  /**
   * Those of a job's options whose saved value is not the one in force.
   *
   * @phpstan-param list<string> $options
   * @phpstan-return list<string>
   */
  public function overridden(string $job, array $options): array {
    $saved = (array) $this->config->getEditable('drucron.jobs')->get(self::key($job));
    $inForce = $this->stored($job);
    return array_values(array_filter($options, fn (string $option): bool => ($saved[$option] ?? NULL) !== ($inForce[$option] ?? NULL)));
  }

  /**
   * The time zone of a name, or for none the site's.
   */
  public function zone(string $name): \DateTimeZone {
    return new \DateTimeZone($name ?: $this->config->get('system.date')->get('timezone.default') ?: 'UTC');
  }

  /**
   * Reads a job's schedule, in which "H" goes by the job and the site.
   */
  public function schedule(string $job, string $text, \DateTimeZone $zone): Schedule {
    return Schedule::parse($text, $zone, $this->config->get('system.site')->get('uuid') . " $job", $this->place());
  }

  /**
   * The same on every host, but not for sites made from one export or dump.
   */
  public function place(): string {
    $database = basename((string) ($this->database->getConnectionOptions()['database'] ?? ''));
    return " $database {$this->database->getPrefix()} {$this->state->get('install_time')}";
  }

  /**
   * Reads a duration that the extension can keep.
   */
  private static function span(mixed $value): float {
    $seconds = Duration::seconds($value);
    if (($seconds > 0 && $seconds < 0.001) || $seconds > 365 * 86400) {
      throw new InvalidValueException('It must be from 1ms to 365d.');
    }
    return $seconds;
  }

  /**
   * Where a job's options are. A key in configuration cannot have a dot.
   */
  private static function key(string $job): string {
    return 'jobs.' . strtr($job, ['%' => '%25', '.' => '%2E']);
  }

}
