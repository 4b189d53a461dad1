<?php

declare(strict_types=1);

namespace Drupal\drucron\Status;

/**
 * How much a finding matters.
 */
enum Severity: string {

  case Notice = 'notice';
  case Warning = 'warning';
  case Critical = 'critical';

  /**
   * What a site is called whose worst finding has a code.
   */
  public const STATES = ['ok', 'warning', 'critical'];

  /**
   * The exit code of a monitoring plugin, which is also the rank.
   */
  public function code(): int {
    return match ($this) {
      self::Notice => 0,
      self::Warning => 1,
      self::Critical => 2,
    };
  }

}
