<?php

declare(strict_types=1);

namespace Drupal\drucron;

use Drupal\Core\State\StateInterface;

/**
 * Lets the web's PHP and the command line's know of each other's extension.
 */
final class ExtensionProblems {

  public const STATE_KEYS = ['cli' => 'drucron.php_problem.cli', 'web' => 'drucron.php_problem.web'];

  public function __construct(
    private readonly StateInterface $state,
    private readonly Availability $availability,
  ) {}

  /**
   * Notes what is wrong with the extension in this PHP, if that has changed.
   */
  public function leave(): void {
    $problem = $this->availability->extensionProblem();
    $key = self::STATE_KEYS[self::here()];
    if ($this->state->get($key) !== $problem) {
      $this->state->set($key, $problem);
    }
  }

  /**
   * What is wrong here now, and what was when the other PHP last looked.
   *
   * @return array<string, string>
   *   By "cli" and "web".
   */
  public function problems(): array {
    return array_filter([self::here() => $this->availability->extensionProblem()] + array_map($this->state->get(...), self::STATE_KEYS));
  }

  /**
   * Which PHP this is.
   */
  public static function here(): string {
    return PHP_SAPI === 'cli' ? 'cli' : 'web';
  }

}
