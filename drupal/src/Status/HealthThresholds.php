<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

use Drupal\Core\Config\ConfigFactoryInterface;
use Drupal\drucron\InvalidValueException;
use Drupal\drucron\Schedule\Duration;

/**
 * Reads drucron.health. A value that makes no sense gives the default.
 */
final class HealthThresholds {

  /**
   * Durations are floats, in seconds. Counts are integers.
   */
  private const DEFAULTS = [
    'late_warning' => 14400.0,
    'late_critical' => 86400.0,
    'stuck_after' => 300.0,
    'stalled_after' => 1800.0,
    'backlog_after' => 900.0,
    'failures_warning' => 1,
    'failures_critical' => 3,
  ];

  public function __construct(private readonly ConfigFactoryInterface $config) {}

  /**
   * The value in force.
   */
  public function get(string $name): int|float {
    return $this->read($name)[0];
  }

  /**
   * Why values are being ignored.
   *
   * @return array<string, string>
   *   The causes, by setting.
   */
  public function problems(): array {
    $names = array_keys(self::DEFAULTS);
    return array_filter(array_combine($names, array_map(fn (string $name): ?string => $this->read($name)[1], $names)));
  }

  /**
   * The value in force, and why it is not the stored one.
   *
   * @phpstan-return array{int|float, string|null}
   */
  private function read(string $name): array {
    $default = self::DEFAULTS[$name];
    $stored = $this->config->get('drucron.health')->get($name) ?? $default;
    try {
      $value = is_int($default) ? InvalidValueException::unlessInteger($stored, 1, 100) : Duration::seconds($stored);
      return [$value, NULL];
    }
    catch (InvalidValueException $e) {
      return [$default, $e->getMessage()];
    }
  }

}
