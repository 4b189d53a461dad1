<?php

declare(strict_types=1);

namespace Drupal\drucron;

use Drucron\Runner;

/**
 * Says why cron does not run through the extension, if it does not.
 */
final class Availability {

  /**
   * The Drucron\Runner::API_VERSION that this module is written for.
   */
  public const API_VERSION = 1;

  public function __construct(private readonly string $cronOwner) {}

  /**
   * What is wrong with the extension in this PHP process, or NULL.
   */
  public function extensionProblem(): ?string {
    if (!extension_loaded('drucron')) {
      return 'The drucron extension is not loaded in this PHP (' . PHP_SAPI . ').';
    }
    $api = defined(Runner::class . '::API_VERSION') ? (int) constant(Runner::class . '::API_VERSION') : 0;
    if ($api !== self::API_VERSION) {
      return sprintf('Version %s of the drucron extension has API %d, but the module needs API %d.', phpversion('drucron'), $api, self::API_VERSION);
    }
    return NULL;
  }

  /**
   * The class of the cron service if another module has it, or NULL.
   */
  public function cronOwner(): ?string {
    return $this->cronOwner === '' ? NULL : $this->cronOwner;
  }

}
