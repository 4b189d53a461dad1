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
   * The default, the least and the most of each duration, in seconds.
   */
  private const DURATIONS = [
    'lock_timeout' => [900, 1, 30 * self::DAY],
    'dead_after' => [15, 1, 3600],
    'slow_after' => [30, 0.05, self::DAY],
    'retry_for' => [30, 0, 3600],
    'hook_time_limit' => [0, 0, 30 * self::DAY],
    'item_time_limit' => [0, 0, 30 * self::DAY],
    'backoff_start' => [60, 0, 30 * self::DAY],
    'backoff_max' => [3600, 0, 30 * self::DAY],
    'suspend_deadline' => [240, 0, self::DAY],
    'history_age' => [30 * self::DAY, 1, 3650 * self::DAY],
  ];

  /**
   * The same for the durations in drucron.health.
   */
  private const HEALTH_DURATIONS = [
    'late_warning' => [14400, 0, INF],
    'late_critical' => [self::DAY, 0, INF],
    'stuck_after' => [300, 0, INF],
    'stalled_after' => [1800, 0, INF],
    'backlog_after' => [900, 0, INF],
    'pause_warning' => [3600, 0, INF],
  ];

  /**
   * The same for each count.
   */
  private const COUNTS = [
    'max_deaths' => [3, 1, 1000],
    'prompt_attempts' => [3, 0, 1000000],
    'requeue_tries' => [5, 1, 1000000],
    'history_count' => [100, 1, 100000],
    'failures_warning' => [1, 1, 100],
    'failures_critical' => [3, 1, 100],
  ];

  /**
   * The same for each switch.
   */
  private const SWITCHES = ['native' => [1, 0, 1]];

  private const ALL = self::DURATIONS + self::HEALTH_DURATIONS + self::COUNTS + self::SWITCHES;

  public function __construct(private readonly ConfigFactoryInterface $config) {}

  /**
   * A duration, in seconds.
   */
  public function seconds(string $name): float {
    return $this->valueOrDefault($name);
  }

  /**
   * A count.
   */
  public function count(string $name): int {
    return (int) $this->valueOrDefault($name);
  }

  /**
   * Whether the extension may open a connection of its own.
   */
  public function allowsNative(): bool {
    return (bool) $this->valueOrDefault('native');
  }

  /**
   * The name of the configuration that has a setting.
   */
  public static function configOf(string $name): string {
    return isset(self::HEALTH_DURATIONS[$name]) || str_starts_with($name, 'failures_') ? 'drucron.health' : 'drucron.settings';
  }

  /**
   * Why values are being ignored.
   *
   * @return array<string, string>
   *   The causes, by setting.
   */
  public function problems(): array {
    $problems = [];
    foreach (array_keys(self::ALL) as $name) {
      try {
        $this->value($name);
      }
      catch (InvalidValueException $e) {
        $problems[$name] = $e->getMessage();
      }
    }
    return $problems;
  }

  /**
   * The value in force.
   */
  private function valueOrDefault(string $name): float {
    try {
      return $this->value($name);
    }
    catch (InvalidValueException) {
      return self::ALL[$name][0];
    }
  }

  /**
   * The configured value.
   *
   * @throws \Drupal\drucron\InvalidValueException
   */
  private function value(string $name): float {
    [$default, $least, $most] = self::ALL[$name];
    $stored = $this->config->get(self::configOf($name))->get($name) ?? $default;
    if (isset(self::SWITCHES[$name])) {
      return (int) InvalidValueException::unlessBoolean($stored);
    }
    if (isset(self::COUNTS[$name])) {
      return InvalidValueException::unlessInteger($stored, (int) $least, (int) $most);
    }
    $seconds = Duration::seconds($stored);
    if ($seconds < $least || $seconds > $most) {
      throw new InvalidValueException(sprintf('It must be from %s to %s.', Duration::format($least), Duration::format($most)));
    }
    return $seconds;
  }

}
