<?php

declare(strict_types=1);

namespace Drupal\drucron;

use Drupal\Core\Config\ConfigFactoryInterface;

/**
 * Reads drucron.settings and drucron.health.
 *
 * A value that makes no sense gives the default.
 */
final class Thresholds {

  private const DAY = 86400;

  /**
   * The default, the least and the most of each setting in drucron.settings.
   *
   * A float as the default makes it a duration in seconds.
   */
  private const SETTINGS = [
    'lock_timeout' => [900.0, 1, 30 * self::DAY],
    'dead_after' => [15.0, 1, 3600],
    'slow_after' => [30.0, 0.05, self::DAY],
    'retry_for' => [30.0, 0, 3600],
    'hook_time_limit' => [0.0, 0, 30 * self::DAY],
    'item_time_limit' => [0.0, 0, 30 * self::DAY],
    'backoff_start' => [60.0, 0, 30 * self::DAY],
    'backoff_max' => [3600.0, 0, 30 * self::DAY],
    'suspend_deadline' => [240.0, 0, self::DAY],
    'history_age' => [30.0 * self::DAY, 1, 3650 * self::DAY],
    'max_deaths' => [3, 1, 1000],
    'prompt_attempts' => [3, 0, 1000000],
    'requeue_tries' => [5, 1, 1000000],
    'history_count' => [100, 1, 100000],
    'native' => [TRUE, 0, 1],
  ];

  /**
   * The same for drucron.health.
   */
  private const HEALTH = [
    'late_warning' => [14400.0, 0, INF],
    'late_critical' => [86400.0, 0, INF],
    'stuck_after' => [300.0, 0, INF],
    'stalled_after' => [1800.0, 0, INF],
    'backlog_after' => [900.0, 0, INF],
    'pause_warning' => [3600.0, 0, INF],
    'failures_warning' => [1, 1, 100],
    'failures_critical' => [3, 1, 100],
  ];

  public function __construct(private readonly ConfigFactoryInterface $config) {}

  /**
   * A duration, in seconds.
   */
  public function seconds(string $name): float {
    try {
      return $this->configured($name);
    }
    catch (InvalidValueException) {
      return (float) (self::SETTINGS + self::HEALTH)[$name][0];
    }
  }

  /**
   * A count.
   */
  public function count(string $name): int {
    return (int) $this->seconds($name);
  }

  /**
   * Whether the extension may open a connection of its own.
   */
  public function allowsNative(): bool {
    return (bool) $this->seconds('native');
  }

  /**
   * The name of the configuration that has a setting.
   */
  public static function configOf(string $name): string {
    return isset(self::HEALTH[$name]) ? 'drucron.health' : 'drucron.settings';
  }

  /**
   * Why values are being ignored.
   *
   * @return array<string, string>
   *   The causes, by setting.
   */
  public function problems(): array {
    $problems = [];
    foreach (array_keys(self::SETTINGS + self::HEALTH) as $name) {
      try {
        $this->configured($name);
      }
      catch (InvalidValueException $e) {
        $problems[$name] = $e->getMessage();
      }
    }
    foreach (['drucron.settings' => self::SETTINGS + ['hook_schedule' => 1], 'drucron.health' => self::HEALTH] as $config => $known) {
      $unknown = array_diff_key((array) $this->config->get($config)->get(), $known, ['_core' => 1, 'langcode' => 1]);
      $problems += array_fill_keys(array_keys($unknown), "$config has no such setting.");
    }
    return $problems;
  }

  /**
   * The configured value, which may throw.
   */
  private function configured(string $name): float {
    return self::parse($name, $this->config->get(self::configOf($name))->get($name));
  }

  /**
   * Reads a value of a setting, or throws.
   */
  public static function parse(string $name, mixed $stored): float {
    [$default, $least, $most] = (self::SETTINGS + self::HEALTH)[$name] ?? throw new InvalidValueException('There is no such setting.');
    $value = match (TRUE) {
      $stored === NULL => $default,
      is_bool($default) => InvalidValueException::unlessBoolean($stored),
      is_int($default) => InvalidValueException::unlessInteger($stored, (int) $least, (int) $most),
      default => Duration::seconds($stored),
    };
    return (float) $value >= $least && (float) $value <= $most ? (float) $value : throw new InvalidValueException(sprintf('It must be from %s to %s.', Duration::format($least), Duration::format($most)));
  }

}
