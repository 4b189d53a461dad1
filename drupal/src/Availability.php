<?php

declare(strict_types=1);

namespace Drupal\drucron;

use Drucron\Runner;
use Drupal\Core\KeyValueStore\KeyValueFactoryInterface;
use Drupal\Core\State\StateInterface;

/**
 * Says why cron does not run through the extension, if it does not.
 */
final class Availability {

  /**
   * The Drucron\Runner::API_VERSION that this module is written for.
   */
  public const API_VERSION = 4;

  /**
   * Changes when a release wires its services in another way.
   */
  public const WIRING_VERSION = 4;

  /**
   * The last database update that a run depends on.
   */
  private const SCHEMA_VERSION = 10003;

  /**
   * In state: what each of the site's two PHPs last found wrong.
   */
  public const PROBLEM_KEYS = ['cli' => 'drucron.php_problem.cli', 'web' => 'drucron.php_problem.web'];

  public const NOT_LOADED = 'The drucron extension is not loaded in this PHP';

  public const OUTDATED = "drucron's code is newer than its tables. Run the database updates, with \"drush updatedb\" or update.php.";

  /**
   * Constructs the service.
   *
   * The defaults tell a container that was compiled for an earlier release.
   */
  public function __construct(
    private readonly string $cronOwner,
    private readonly int $compiledFor = 1,
    private readonly ?KeyValueFactoryInterface $keyValue = NULL,
  ) {}

  /**
   * Whether the module's other services are wired for this code.
   */
  public function isContainerCurrent(): bool {
    return $this->compiledFor === self::WIRING_VERSION;
  }

  /**
   * Whether the module has been replaced, and its updates are yet to run.
   */
  public function isOutdated(): bool {
    return !$this->isContainerCurrent() || $this->keyValue?->get('system.schema')->get('drucron', self::SCHEMA_VERSION) < self::SCHEMA_VERSION;
  }

  /**
   * Whether the module has been uninstalled since this process started.
   */
  public function isUninstalled(): bool {
    // A kernel test's site has no versions at all.
    return array_keys($this->keyValue?->get('system.schema')->getMultiple(['system', 'drucron']) ?? []) === ['system'];
  }

  /**
   * What is wrong with the extension in this PHP process, or NULL.
   */
  public function extensionProblem(): ?string {
    if (!extension_loaded('drucron')) {
      return self::NOT_LOADED . ' (' . PHP_SAPI . ').';
    }
    $api = defined(Runner::class . '::API_VERSION') ? (int) constant(Runner::class . '::API_VERSION') : 0;
    if ($api !== self::API_VERSION) {
      return sprintf('Version %s of the drucron extension has API %d, but the module needs API %d: install both from the same release.', phpversion('drucron'), $api, self::API_VERSION);
    }
    return NULL;
  }

  /**
   * Leaves a note of that for the site's other PHP, if it has changed.
   */
  public function noteProblem(StateInterface $state): void {
    $key = self::PROBLEM_KEYS[PHP_SAPI === 'cli' ? 'cli' : 'web'];
    if ($state->get($key) !== $this->extensionProblem()) {
      $state->set($key, $this->extensionProblem());
    }
  }

  /**
   * The class of the cron service if another module has it, or NULL.
   */
  public function cronOwner(): ?string {
    return $this->cronOwner === '' ? NULL : $this->cronOwner;
  }

}
