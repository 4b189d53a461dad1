<?php

declare(strict_types=1);

namespace Drupal\drucron_ultimate_cron;

use Drupal\Core\Config\ConfigFactoryInterface;
use Drupal\Core\Config\StorageInterface;
use Drupal\Core\Config\UnsupportedDataTypeConfigException;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Job\Job;
use Drupal\drucron\Job\JobKind;
use Drupal\drucron\Job\JobRepository;
use Drupal\drucron\Job\JobSettings;
use Symfony\Component\DependencyInjection\Attribute\Autowire;

/**
 * Turns Ultimate Cron's configuration into options of jobs, without its code.
 */
final class UltimateCronImporter {

  public const PREFIX = 'ultimate_cron.job.';

  private const QUEUE_PREFIX = 'ultimate_cron_queue_';

  private const QUEUE_WEIGHT = 10;

  /**
   * What each scheduler does for a job without rules.
   */
  private const DEFAULT_RULES = ['simple' => '*/15+@ * * * *', 'crontab' => '0+@ */3 * * *'];

  public function __construct(
    private readonly JobRepository $jobs,
    private readonly JobSettings $settings,
    private readonly ConfigFactoryInterface $config,
    #[Autowire(service: 'config.storage')]
    public readonly StorageInterface $activeConfig,
  ) {}

  /**
   * Works out what becomes of each job, and changes nothing.
   *
   * @phpstan-return list<\Drupal\drucron_ultimate_cron\ImportedJob>
   */
  public function plan(StorageInterface $storage): array {
    $jobs = $this->jobs->all();
    // Otherwise it works every queue on every run, whatever the jobs say.
    $settings = self::read($storage, 'ultimate_cron.settings');
    $schedulesQueues = $settings['queue']['enabled'] ?? TRUE;
    $delay = $settings['queue']['delays']['item_delay'] ?? 0;
    $rate = $schedulesQueues && is_numeric($delay) && $delay >= 0.001 && $delay <= 86400 ? "1/{$delay}s" : '';
    unset($settings['queue']['enabled'], $settings['queue']['delays']['item_delay'], $settings['_core'], $settings['langcode'], $settings['dependencies']);
    $plan = self::leaves($settings) ? [new ImportedJob('ultimate_cron.settings', notes: self::dropped($settings))] : [];
    foreach ($storage->listAll(self::PREFIX) as $name) {
      $id = substr($name, strlen(self::PREFIX));
      try {
        $needless = $id === 'ultimate_cron_cron' || (!$schedulesQueues && str_starts_with($id, self::QUEUE_PREFIX));
        $plan[] = $needless ? new ImportedJob($id) : $this->planJob($id, self::read($storage, $name), $jobs, $rate);
      }
      catch (InvalidValueException $e) {
        $plan[] = new ImportedJob($id, problems: [$e->getMessage()]);
      }
    }
    return $plan;
  }

  /**
   * Saves what a plan has for one job.
   */
  public function save(ImportedJob $job): void {
    foreach (array_filter($job->options) as $id => $options) {
      $this->settings->save((string) $id, $options);
    }
  }

  /**
   * One piece of configuration, which may have been edited by hand.
   *
   * @phpstan-return array<string, mixed>
   */
  private static function read(StorageInterface $storage, string $name): array {
    try {
      return $storage->read($name) ?: [];
    }
    catch (UnsupportedDataTypeConfigException | \TypeError) {
      throw new InvalidValueException("$name.yml is not valid configuration.");
    }
  }

  /**
   * What becomes of one job.
   *
   * @phpstan-param array<string, mixed> $source
   * @phpstan-param array<string, \Drupal\drucron\Job\Job> $jobs
   */
  private function planJob(string $id, array $source, array $jobs, string $rate): ImportedJob {
    $enabled = InvalidValueException::unlessBoolean($source['status'] ?? TRUE);
    $callback = InvalidValueException::unlessText($source['callback'] ?? '');
    if ($source === [] || ($callback === '' && !str_starts_with($id, self::QUEUE_PREFIX))) {
      throw new InvalidValueException('Its file is empty or names no callback, so nothing was taken from it.');
    }
    $targets = array_filter($jobs, fn (Job $job): bool => self::isSameJob($job, $id, $callback));
    if (!$targets) {
      return $this->planStranger($id, $source, $enabled, $callback, $jobs);
    }
    $problems = $this->leftBehind($id, $source);
    $wanted = $enabled ? [] : ['enabled' => FALSE];
    try {
      $wanted += array_filter(['schedule' => $this->schedule($id, (array) ($source['scheduler'] ?? []))]);
    }
    catch (InvalidValueException $e) {
      // Unscheduled, a monthly job would run every minute.
      if (array_filter($targets, fn (Job $job): bool => $job->options->schedule === '')) {
        $problems[] = "{$e->getMessage()} The job is off until you give it a schedule and turn it on.";
        $wanted['enabled'] = FALSE;
      }
    }
    $wanted += $rate !== '' && str_starts_with($id, self::QUEUE_PREFIX) ? ['rate' => $rate] : [];
    $usualWeight = str_starts_with($id, self::QUEUE_PREFIX) ? self::QUEUE_WEIGHT : 0;
    $wanted += array_filter(['order' => InvalidValueException::unlessInteger($source['weight'] ?? $usualWeight, -99999, 99999) - $usualWeight]);

    $options = [];
    foreach ($targets as $job) {
      $kept = array_udiff_assoc(array_intersect_key($this->settings->stored($job->id), $wanted), $wanted, fn (mixed $a, mixed $b): int => (int) ($a !== $b));
      foreach (array_keys($kept) as $option) {
        $problems[] = "$job->id keeps the option \"$option\" that it has in drucron, in place of " . json_encode($wanted[$option], JSON_UNESCAPED_SLASHES) . '.';
      }
      $options[$job->id] = array_diff_key($wanted, $kept);
    }
    return new ImportedJob($id, $options, $problems, self::dropped([
      'launcher' => $source['launcher']['configuration'] ?? [],
      'logger' => $source['logger']['configuration'] ?? [],
    ]));
  }

  /**
   * What becomes of a job whose callback is no job of drucron's.
   *
   * @phpstan-param array<string, mixed> $source
   * @phpstan-param array<string, \Drupal\drucron\Job\Job> $jobs
   */
  private function planStranger(string $id, array $source, bool $enabled, string $callback, array $jobs): ImportedJob {
    // With a hook's id, it has taken that hook's place.
    $replaced = array_filter($jobs, fn (Job $job): bool => $job->kind === JobKind::Hook && $id === "{$job->provider}_cron");
    $notes = array_map(fn (Job $job): string => "It had replaced the hook $job->id, which is therefore off. To have the hook back: drush drucron:enable $job->provider", array_values($replaced));
    $options = array_map(fn (): array => ['enabled' => FALSE], $replaced);
    $module = substr($id, 0, -strlen('_cron'));
    if (in_array($callback, [$id, "$module#cron"], TRUE) && $id === "{$module}_cron") {
      return new ImportedJob($id, notes: ["The module $module is not installed, or has no cron hook any more."]);
    }
    if (!$enabled) {
      return new ImportedJob($id, $options, notes: $notes);
    }
    try {
      $rule = ' with the schedule "' . $this->schedule($id, (array) ($source['scheduler'] ?? [])) . '"';
    }
    catch (InvalidValueException $e) {
      $rule = ". {$e->getMessage()}";
    }
    $problem = "Its callback \"$callback\" is no cron hook or queue of this site, so it will not run. If it is still needed, make it a service job" . rtrim($rule, '.') . '.';
    return new ImportedJob($id, $options, [$problem], $notes);
  }

  /**
   * Whether one of drucron's jobs does what Ultimate Cron's did.
   */
  private static function isSameJob(Job $job, string $id, string $callback): bool {
    return match ($job->kind) {
      JobKind::Queue => $id === self::QUEUE_PREFIX . str_replace(':', '__', Job::nameOf($job->id)),
      // Newer releases write the callback the second way.
      JobKind::Hook => $id === "{$job->provider}_cron" && in_array($callback, [$id, "$job->provider#cron"], TRUE),
      default => FALSE,
    };
  }

  /**
   * The schedule, which is empty for whenever cron runs.
   *
   * @phpstan-param array<string, mixed> $scheduler
   */
  private function schedule(string $id, array $scheduler): string {
    $plugin = InvalidValueException::unlessText($scheduler['id'] ?? 'simple');
    $default = self::DEFAULT_RULES[$plugin] ?? throw new InvalidValueException("The scheduler \"$plugin\" is not one of Ultimate Cron's own.");
    $rules = array_filter(array_map(InvalidValueException::unlessText(...), (array) ($scheduler['configuration']['rules'] ?? [])));
    $expression = UltimateCronRules::toCrontab(array_values($rules) ?: [$default], $id);
    // Without a schedule, a queue is worked even sooner. A hook is not.
    return $expression === '* * * * *' && str_starts_with($id, self::QUEUE_PREFIX) ? '' : (string) $this->settings->parse('schedule', $expression);
  }

  /**
   * The settings of a job that drucron has nothing for.
   *
   * @phpstan-param array<string, mixed> $source
   * @phpstan-return list<string>
   */
  private function leftBehind(string $id, array $source): array {
    $launcher = InvalidValueException::unlessText($source['launcher']['id'] ?? 'serial');
    return array_keys(array_filter([
      "The launcher \"$launcher\" is not carried." => $launcher !== 'serial',
      'The catch-up limit is not carried: a job that misses its time runs once, however late.' => !empty($source['scheduler']['configuration']['catch_up']),
      'The override in settings.php is not carried. Override drucron.jobs there instead.' => $this->config->get(self::PREFIX . $id)->hasOverrides(),
    ]));
  }

  /**
   * A sentence that names settings which drucron does without.
   *
   * @phpstan-param array<mixed> $settings
   * @phpstan-return list<string>
   */
  private static function dropped(array $settings): array {
    $names = self::leaves($settings);
    return $names ? ['These settings are dropped: ' . implode(', ', $names) . '.'] : [];
  }

  /**
   * The values in a tree that are set, each as "a.b = value".
   *
   * @phpstan-param array<mixed> $tree
   * @phpstan-return list<string>
   */
  private static function leaves(array $tree, string $path = ''): array {
    $leaves = [];
    foreach (array_filter($tree) as $key => $value) {
      array_push($leaves, ...(is_array($value) ? self::leaves($value, "$path$key.") : ["$path$key = " . json_encode($value, JSON_UNESCAPED_SLASHES)]));
    }
    return $leaves;
  }

}
